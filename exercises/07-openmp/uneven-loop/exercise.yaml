title: A loop with uneven rounds
order: 3
model: openmp
stub: too-slow
lesson: schedules
points:
  parallelism: 0
  speed: 10
speed:
  pass_mark: 0.75
  points_from: 0.62
  advice_for: [imbalance, atomics]
advice:
  not-parallel: >
    Keep the team, and divide the loop among its threads. Is a chunk so large that one thread gets
    nearly everything? g++ runs a `taskloop` with over 64 tasks for each thread on a single thread.
  too-slow: >
    The answers are right, but threads are idle, or busy asking for work. How many threads get a part
    of the slow stretch? And how does the time for one chunk of quick candidates compare with the 10
    to 100 nanoseconds that it takes to fetch a chunk?
