title: The position of the minimum
order: 3
model: serial
simd: true
lesson: a-result-in-every-lane
stub: too-slow
points:
  speed: 10
speed:
  pass_mark: 0.4
  points_from: 0.28
  advice_for: [not-vectorised]
advice:
  too-slow: >
    The answers are right, but too slow. Does some loop still visit the taxis one at a time, such as
    a search that leaves early? Do you combine the lanes in every round, and not once at the end?
    Are the indices in your lanes ints, as wide as the distances?
