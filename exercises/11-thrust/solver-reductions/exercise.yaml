title: A solver's three reductions, fused
order: 2
model: thrust
lesson: fusion
stub: over-budget
points:
  parallelism: 0
  budget: 6
  speed: 4
speed:
  pass_mark: 0.7
  points_from: 0.5
  advice_for: [memory-bandwidth, launch-overhead]
advice:
  not-parallel: >
    Let a Thrust algorithm do the looping, with thrust::device as its first argument. Without
    that, it takes plain pointers for host memory and runs one serial loop.
  too-slow: >
    The answers are right. Does each function read its arrays just once, in one Thrust call?
