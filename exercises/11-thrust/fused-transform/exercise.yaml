title: Three array operations in one pass
order: 1
model: thrust
lesson: fusion
stub: over-budget
points:
  parallelism: 0
  budget: 6
  speed: 4
speed:
  pass_mark: 0.65
  points_from: 0.5
  advice_for: [memory-bandwidth, compute, launch-overhead]
advice:
  not-parallel: >
    Let a Thrust algorithm do the looping, with thrust::device as its first argument. Without
    that, it takes plain pointers for host memory and runs one serial loop.
  too-slow: >
    The answers are right. Is it one call, which reads x and y once and writes z once? Keep the
    arithmetic in floats.
