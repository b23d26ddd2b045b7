title: Column sums in the order of memory
order: 1
model: serial
lesson: row-major-order
stub: too-slow
points:
  speed: 10
speed:
  pass_mark: 0.18
  points_from: 0.15
  advice_for: [access-pattern]
advice:
  too-slow: >
    The sums are right, but too slow. How far apart in memory are the elements that two rounds of
    the innermost loop read? They should be neighbours. Keep that loop plain, too: a division or a
    remainder for every element costs more than the addition does.
