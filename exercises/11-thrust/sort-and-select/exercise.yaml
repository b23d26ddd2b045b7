title: Sort, scan and select
order: 5
model: thrust
lesson: five-algorithms
stub: wrong-answer
points:
  tests: 6
  parallelism: 0
  speed: 4
speed:
  pass_mark: 0.5
  points_from: 0.1
  advice_for: [access-pattern]
advice:
  not-parallel: >
    Let Thrust do the sorting, with thrust::device as its first argument. Without that, it takes
    plain pointers for host memory and runs one serial loop.
  too-slow: >
    Sort a copy of the losses as keys, with thrust::greater. Thrust then sorts by their bits. A
    comparison of your own, which looks each loss up, makes it use a far slower merge sort.
