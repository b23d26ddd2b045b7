format: 1
title: Final project
rubric:
  - id: correctness
    title: Correctness
    points: 20
    description: >-
      The parallel program computes the right result, and your tests show it.

      Excellent, 20 points: Automatic tests compare with the baseline on several sizes, including
      uneven ones and the smallest. Any tolerance is justified. A race detector or an argument
      covers the synchronization.

      Good, 14 points: Automatic tests pass on several sizes, but boundary cases or the evidence on
      races are missing.

      Weak, 8 points: The result is right on one input that was checked, or is wrong in a rare case
      that the report admits.

      Missing, 0 points: The program does not run, or its usual result is wrong.
  - id: design
    title: Design
    points: 20
    file: report.pdf
    description: >-
      The decomposition and the programming model fit the problem, and you explain why.

      Excellent, 20 points: The report gives the partitioning, communication, agglomeration and
      mapping, and the code follows them. It rejects an alternative with a calculation or a
      measurement.

      Good, 14 points: The design is sound and is explained, but no alternative is assessed.

      Weak, 8 points: The work is divided, but the report ignores an evident imbalance, serial part
      or cost of communication.

      Missing, 0 points: No work runs in parallel.
  - id: measurement
    title: Measurement
    points: 20
    file: report.pdf
    description: >-
      Somebody else could repeat your measurements and would trust them.

      Excellent, 20 points: The baseline is a good serial program with the same compiler options.
      The report names the machine, gives the spread of repeated runs, and varies both the size and
      the parallelism. One command repeats it all.

      Good, 14 points: The baseline is fair and the machine is named, but repetitions, or one of the
      two series, are missing.

      Weak, 8 points: There are only single times, or the baseline is needlessly slow.

      Missing, 0 points: There are no measurements, or the code cannot have produced them.
  - id: analysis
    title: Analysis
    points: 20
    file: report.pdf
    description: >-
      You explain the speed that you measured, with a model and with evidence.

      Excellent, 20 points: A model, such as the roofline or Amdahl's law, gives a bound. A profile
      or an experiment identifies the bottleneck and explains the gap to the bound. One optimisation
      is shown before and after.

      Good, 14 points: The bottleneck is identified with evidence, but there is no bound, or the gap
      is not explained.

      Weak, 8 points: The report names a plausible bottleneck without evidence.

      Missing, 0 points: The report only repeats the numbers.
  - id: report
    title: Report and code
    points: 10
    file: report.pdf
    description: >-
      The report is clear, and the code builds and can be read.

      Excellent, 10 points: The report is within the limit, its figures have labels and units, and
      it credits every source and tool. The code builds by its instructions, and is easy to follow.

      Good, 7 points: One of those is missing.

      Weak, 4 points: Several are missing, but a reader can follow the work with effort.

      Missing, 0 points: The report is missing or cannot be followed.
  - id: defence
    title: Presentation and questions
    points: 10
    description: >-
      You present the work, and each member answers questions about any part of it.

      Excellent, 10 points: The talk keeps to its time. Each member explains the code, and predicts
      the effect of a change to it.

      Good, 7 points: Each member explains the code, but needs help to predict the effect of a
      change.

      Weak, 4 points: The members can describe the results, but not how the code obtains them.

      Missing, 0 points: There is no presentation.

# roster: roster.csv
# teams:
#   Team Red: [1017, 1023]
# deadline: 2027-05-07 23:59 America/New_York
# late_penalty: {per_day: 10%, cap: 50%}
