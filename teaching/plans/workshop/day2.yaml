format: 1
title: "Workshop, day 2"
exercises:
  - trapezoid
  - uneven-loop
  - mpi-ring
  - {id: fused-transform, speed: estimated}
  - {id: saxpy, speed: estimated}
  - {id: laplacian, speed: estimated}
