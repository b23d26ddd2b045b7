title: A wavefront through a table
order: 6
model: openmp
stub: not-parallel
lesson: dependences-between-tasks
optional: true
time_limit: 30
points:
  parallelism: 10
forbidden:
  depend(source): It busy-waits, which is too slow in a large team. Use tasks, or loops with barriers.
  doacross: It busy-waits, which is too slow in a large team. Use tasks, or loops with barriers.
advice:
  race: >
    A cell was read with nothing to say that it had been written. Does each tile, or each diagonal,
    wait both for the one above and for the one to its left? Do the tasks name the same variables
    in their `depend` clauses, and does each task have its own copy of its position?
  not-parallel: >
    Which cells need nothing from each other? If you use tasks: is there a team, does each tile
    have a variable of its own to depend on, and is the table several tiles wide and high?
  timeout: >
    A task or a wait for every single cell costs far more than the cell. Work in tiles of some
    thousands of cells.
  resource-limit: >
    Is there a task for every single cell? Each waiting task takes memory, and much more under the
    race detector. Work in tiles of some thousands of cells.
