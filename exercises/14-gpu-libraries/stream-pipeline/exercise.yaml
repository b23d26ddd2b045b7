title: Copy in both directions at once
order: 1
model: cuda
lesson: streams
stub: over-budget
points:
  parallelism: 0
  budget: 6
  speed: 4
speed:
  pass_mark: 0.78
  points_from: 0.68
  advice_for: [transfers, launch-overhead]
advice:
  race: >
    Does each stream have a part of the buffer to itself? Are a piece's copies and kernel in one
    stream, or ordered by events? And do you wait for every stream before you return, since the
    caller then reads `out`?
  too-slow: >
    Does the host wait for anything before the last piece is queued? Are the pieces large? Each copy
    has a fixed cost of some microseconds, so cut the buffer into a few parts, not hundreds.
