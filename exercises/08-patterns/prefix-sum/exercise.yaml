title: A prefix sum that wastes little work
order: 2
model: openmp
lesson: scans
stub: not-parallel
points:
  parallelism: 2
  speed: 8
speed:
  pass_mark: 0.2
  points_from: 0.1
  advice_for: [memory-bandwidth, allocation]
forbidden:
  inscan: This is OpenMP's ready-made scan. Build one yourself.
  execution::par: Share the work yourself, with OpenMP. The serial algorithms are allowed.
  execution::par_unseq: Share the work yourself, with OpenMP. The serial algorithms are allowed.
advice:
  race: >
    Does a thread read a sum or a total that another thread writes in the same step? Between the
    steps of a scan, all threads must wait for each other.
  not-parallel: >
    The threads must work side by side for long stretches, and not in turn or in many short passes.
    Cut the array into blocks. What can a thread find out about its block without waiting for the
    blocks before it?
  too-slow: >
    The sums are right, but cost too much. How often do you go through the array? Twice is enough,
    with all threads at work both times, each on neighbouring elements, and with no temporary array
    as long as the input.
