title: Histograms that share a cache line
order: 5
model: threads
lesson: false-sharing
stub: too-slow
points:
  parallelism: 0
  speed: 10
speed:
  pass_mark: 0.75
  points_from: 0.62
  advice_for: [false-sharing]
advice:
  too-slow: >
    The answers are right. Can the counters of two threads still lie in one cache line? Small
    vectors that one thread allocates lie side by side too. Or is there a lock or an atomic in the
    inner loop?
