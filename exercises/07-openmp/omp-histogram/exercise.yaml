title: A histogram without a queue
order: 4
model: openmp
stub: too-slow
lesson: taking-turns
points:
  parallelism: 0
  speed: 10
speed:
  pass_mark: 0.55
  points_from: 0.40
  advice_for: [atomics, lock-contention]
advice:
  race: >
    Which arrays are shared? One that is declared before the region is, and a private copy of a span
    or a pointer still refers to the same elements. Do the threads take turns to add their counts to
    the result, and is it cleared before the first one does?
  not-parallel: >
    One thread beats the stub, but the task is to use them all. Divide the values among the threads,
    and hold no lock while counting them.
  too-slow: >
    The answers are right, but the threads hold each other up. Does counting a value involve an
    `atomic`, a lock, or memory that another thread writes too? Does each thread read only its own
    block of the values, and take a lock only once?
