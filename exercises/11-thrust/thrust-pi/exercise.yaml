title: Counting over an array that is not there
order: 3
model: thrust
lesson: arrays-that-are-not-there
stub: over-budget
points:
  parallelism: 0
  budget: 6
  speed: 4
speed:
  pass_mark: 0.7
  points_from: 0.5
  advice_for: [memory-bandwidth, compute, launch-overhead]
advice:
  resource-limit: >
    Is there still an array with an element for each dart? If not, is the counting iterator 64 bits
    wide? A narrower one wraps round, and its range gets a negative length.
  not-parallel: >
    Let a Thrust algorithm do the looping, with thrust::device as its first argument. Without
    that, it takes plain pointers for host memory and runs one serial loop.
  too-slow: >
    The count is right. Is it one Thrust call, which draws each number once?
