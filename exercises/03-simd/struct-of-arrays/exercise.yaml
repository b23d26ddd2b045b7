title: A struct of arrays
order: 2
model: serial
simd: true
lesson: data-layout
stub: too-slow
points:
  speed: 10
speed:
  pass_mark: 0.35
  points_from: 0.22
  advice_for: [not-vectorised, access-pattern]
advice:
  too-slow: >
    The answers are right, but count_hits is too slow. Does each of the five fields have an array of
    its own, kept from one call to the next? Does the loop make both tests for every ball, with no
    load or arithmetic behind an `if` or an `&&`?
