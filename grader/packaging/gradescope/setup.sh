#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the assignment's image.
set -euo pipefail
cd /autograder/source

# Not every unpacker keeps modes.
chmod +x course/forkjoin course/cmake/*.sh

course/cmake/install_packages.sh

# Ubuntu 22.04 links Archer with -Bsymbolic-functions, and it then never finds ThreadSanitizer.
llvm=/usr/lib/llvm-14/lib
if [[ -e $llvm/libarcher_static.a ]]; then
  g++ -shared -o $llvm/libarcher.so \
    -Wl,-z,nodelete,--whole-archive $llvm/libarcher_static.a -Wl,--no-whole-archive
fi

# This builds all of the grader, and compiles the tests ahead of the students. At the first GPU
# exercise it also downloads nvcc into the image.
course/forkjoin doctor
status=0
course/forkjoin check --all --solution --no-timing || status=$?
if ((status != 0 && status != 3)); then
  echo "A reference fails on this image; see above." >&2
  exit 1
fi
