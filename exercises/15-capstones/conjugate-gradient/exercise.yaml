title: A solver that stays on the GPU
order: 5
model: cuda
lesson: a-solver-on-the-gpu
stub: over-budget
points:
  parallelism: 0
  budget: 6
  speed: 4
speed:
  pass_mark: 0.45
  points_from: 0.1
  advice_for: [memory-bandwidth, atomics]
forbidden:
  "thrust::": Write the kernel yourself.
  "cub::": Write the kernel yourself.
  namespace thrust: Write the kernel yourself.
  namespace cub: Write the kernel yourself.
advice:
  too-slow: >
    Count the passes over vectors in one iteration: 10 are enough. Add up a dot product in the
    kernel that makes its terms, with one atomic operation for each block.
