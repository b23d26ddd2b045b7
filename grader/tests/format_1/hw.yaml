exercises:
  - {id: product, speed: false, points: 10}
late_penalty: 20%
overrides:
  - {student: 103, exercise: product, score: 3, reason: Explained in office hours.}
