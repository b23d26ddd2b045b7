title: A polynomial in several chains
order: 5
model: serial
lesson: dependency-chains
stub: too-slow
points:
  speed: 10
speed:
  pass_mark: 0.35
  points_from: 0.2
  advice_for: [dependency-chain, compute]
advice:
  too-slow: >
    The values are right, but the core still waits for one result after another. Which variables
    does a round of your loop need from the round before? Each such chain, a running power of x
    included, should take one step for every four coefficients or more; eight is better. Keep the
    chains in local variables or a std::array, and std::pow and % out of the loop.
