exercises:
  - {id: product, speed: false, points: 10}
overrides:
  - {student: Zoë, exercise: product, score: 3, reason: Explained in office hours.}
  - {student: bo, score: 4, reason: Handed in on paper., work: 2d1b93f5}
