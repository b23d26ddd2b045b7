# The course in a container: `docker compose run --rm forkjoin`. See docs/containers.md.
name: forkjoin

x-course: &course
  # Docker Desktop gives the files to you whoever this is. On Linux, set it to your own ids.
  user: ${FORKJOIN_USER:-1000:1000}
  volumes:
    - .:/workspace
  network_mode: none
  cap_drop: [ALL]
  security_opt:
    - no-new-privileges:true
    # Docker's filter keeps ThreadSanitizer from starting on Arm. Graded code gets the grader's own.
    - seccomp=unconfined

services:
  forkjoin:
    <<: *course
    build:
      context: .
      dockerfile: docker/Dockerfile
    environment:
      FORKJOIN_COMMAND: docker compose run --rm forkjoin

  # Downloads NVIDIA's compiler into .cache/, once. Only this service has a network.
  get-nvcc:
    <<: *course
    profiles: [get-nvcc]
    build:
      context: .
      dockerfile: docker/Dockerfile
    network_mode: bridge
    command: [doctor, --get-nvcc]
    environment:
      FORKJOIN_COMMAND: docker compose run --rm forkjoin

  cuda:
    <<: *course
    profiles: [cuda]  # So that `docker compose build` leaves it out.
    build:
      context: .
      dockerfile: docker/Dockerfile
      args:
        BASE: nvidia/cuda:13.0.1-devel-ubuntu24.04
    environment:
      FORKJOIN_COMMAND: docker compose run --rm cuda
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}
