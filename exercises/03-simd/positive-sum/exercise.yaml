title: Sum of the positive elements
order: 1
model: serial
simd: true
lesson: what-stops-the-vectoriser
stub: too-slow
points:
  speed: 10
speed:
  pass_mark: 0.4
  points_from: 0.28
  advice_for: [not-vectorised]
advice:
  too-slow: >
    The answers are right, but too slow. Have you allowed the additions in any order? Does the loop
    choose between two plain local values, and not call std::max on an array element? Are the
    vectors as wide as your machine's?
