# All that Forkjoin needs, for a machine on which you are not root: see docs/installing.md.
name: forkjoin
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx<16  # nvcc 13.0 accepts no newer one.
  - binutils
  - cmake
  - ninja
  - gtest
  - benchmark
  - cli11
  - fmt
  - icu
  - nlohmann_json
  - yaml-cpp
  - xxhash
  - zlib
  - cmark-gfm
  - libarchive
  - pip
  - unzip
  - xlsx2csv
  - valgrind
  - libseccomp
  - llvm-openmp
  - cccl
  - openblas
  - openmpi
  - elfutils
