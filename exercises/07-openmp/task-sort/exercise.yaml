title: Merge sort with tasks
order: 5
model: openmp
stub: not-parallel
lesson: tasks
time_limit: 30
points:
  parallelism: 4
  speed: 6
speed:
  pass_mark: 0.58
  points_from: 0.48
  advice_for: [launch-overhead]
forbidden:
  std::execution: Share the work yourself, with OpenMP's tasks.
  __gnu_parallel: Share the work yourself, with OpenMP's tasks.
advice:
  race: >
    Does exactly one thread start the recursion? Are both halves finished before they are merged,
    and does each have its own part of the scratch space?
  not-parallel: >
    Tasks are run by the threads of a team. Is there a `parallel` region round the first call, and
    only there? Are both halves under way before you wait? Is the cutoff well below 100,000?
  too-slow: >
    The answers are right, but a task costs as much as sorting several values. Below some thousands
    of values, call a serial sort with no pragma in it; an `if` or `final` clause still pays for part
    of each task. Is the cutoff small enough to leave several pieces for each core?
  timeout: >
    Is there a task for every tiny piece? If you wrote a quicksort, what does it do when the values
    are in order already, or all equal?
