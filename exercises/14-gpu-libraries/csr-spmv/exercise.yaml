title: A sparse matrix times a vector
order: 2
model: cuda
lesson: sparse-matrices
stub: over-budget
points:
  parallelism: 0
  budget: 6
  speed: 4
speed:
  pass_mark: 0.65
  points_from: 0.56
  advice_for: [divergence]
forbidden:
  "thrust::": Write the kernel yourself.
  "cub::": Write the kernel yourself.
  namespace thrust: Write the kernel yourself.
  namespace cub: Write the kernel yourself.
advice:
  too-slow: >
    One of the timed matrices has 7 entries in a row, so a whole warp for each row makes one load and
    five shuffles. The other has 81. Let the lanes for a row follow the length of the rows.
