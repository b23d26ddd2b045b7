title: Transposing an image in tiles
order: 4
model: serial
lesson: blocking
stub: too-slow
points:
  speed: 10
speed:
  pass_mark: 0.58
  points_from: 0.48
  advice_for: [access-pattern]
advice:
  too-slow: >
    The image is right, but too many accesses still miss the cache. Do you finish one small tile
    before you start the next? If so, try sides of 8, 16 and 32, and let the innermost loop write
    neighbouring pixels of `out`. Work out where a tile ends before its loops, not inside them.
