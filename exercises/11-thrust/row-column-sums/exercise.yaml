title: Rows and columns in a few calls
order: 4
model: thrust
lesson: few-large-calls
stub: over-budget
points:
  parallelism: 0
  budget: 6
  speed: 4
speed:
  pass_mark: 0.2
  points_from: 0.03
  advice_for: [too-few-threads]
advice:
  not-parallel: >
    Let a Thrust algorithm do the looping, with thrust::device as its first argument. Without
    that, it takes plain pointers for host memory and runs one serial loop.
  too-slow: >
    One item for each row or column is a few thousand threads, and a GPU wants a hundred thousand.
    Cut each sum into parts, and add up the parts in a second call.
