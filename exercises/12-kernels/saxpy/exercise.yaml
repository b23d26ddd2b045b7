title: "Your first kernel: y = a x + y"
order: 1
model: cuda
lesson: threads-blocks-and-grids
stub: wrong-answer
points:
  tests: 6
  parallelism: 0
  budget: 0
  speed: 4
speed:
  pass_mark: 0.6
  points_from: 0.2
forbidden:
  "thrust::": Write the kernel yourself.
  "cub::": Write the kernel yourself.
  namespace thrust: Write the kernel yourself.
  namespace cub: Write the kernel yourself.
advice:
  too-slow: >
    The answers are right, but the GPU's memory is not kept busy. Launch thousands of blocks of
    128 threads or more, and let neighbouring threads touch neighbouring elements.
