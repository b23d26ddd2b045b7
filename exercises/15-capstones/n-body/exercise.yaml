title: Every star pulls on every other
order: 2
model: openmp
lesson: bodies-that-pull-on-each-other
stub: not-parallel
simd: true
points:
  parallelism: 3
  speed: 7
speed:
  pass_mark: 0.6
  points_from: 0.35
  advice_for: [not-vectorised]
advice:
  race: >
    Let each round of a shared loop write only to its own star, even if that works out every pair
    twice. No star may move until all pulls are known.
  too-slow: >
    Are the square roots and divisions done on whole vectors? g++ does not vectorise std::sqrt of a
    float, which may have to set errno. Use sqrt on std::experimental::simd.
