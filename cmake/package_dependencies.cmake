# Read by cpack. The grader compiles as it runs, so the package needs more than the libraries that
# dpkg-shlibdeps sees: also whichever packages own the files that toolchain.txt names.

function(read_setting key)
  file(STRINGS "${CPACK_FORKJOIN_TOOLCHAIN}" line REGEX "^${key}=")
  string(REGEX REPLACE "^${key}=" "" value "${line}")
  set(${key} "${value}" PARENT_SCOPE)
endfunction()

function(find_owner file)
  execute_process(COMMAND dpkg-query --search "${file}" OUTPUT_VARIABLE answer ERROR_QUIET)
  if(NOT answer MATCHES "(^|\n)([a-z0-9.+-]+)[:,]")
    message(FATAL_ERROR "This build uses ${file}, which belongs to no Debian package. Build with "
                        "the system's compiler and libraries, or use `cmake --install`.")
  endif()
  set(owner "${CMAKE_MATCH_2}" PARENT_SCOPE)
endfunction()

read_setting(compiler)
find_owner("${compiler}")
set(depends ${owner} binutils)

# The harness is compiled against one release of each of these, and linked with it by the grader.
foreach(key test_libraries benchmark_libraries)
  read_setting(${key})
  find_owner("${${key}}")
endforeach()
foreach(package libgtest-dev libbenchmark-dev)
  execute_process(COMMAND dpkg-query --show "--showformat=\${Version}" ${package}
                  OUTPUT_VARIABLE version COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX REPLACE "-[^-]*$" "" release "${version}")
  list(APPEND depends "${package} (>= ${release})" "${package} (<< ${release}.1)")
endforeach()

set(lacking)
if(NOT CPACK_FORKJOIN_HAS_ARCHIVE)
  list(APPEND lacking "archives (libarchive-dev)")
endif()
if(NOT CPACK_FORKJOIN_HAS_SECCOMP)
  list(APPEND lacking "seccomp (libseccomp-dev)")
endif()
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)

# The grader looks for these when it runs, but has to be built with the others.
set(recommends libomp-dev libthrust-dev libopenblas-dev python3-pip valgrind unzip xlsx2csv
               similarity-tester)
read_setting(mpirun)
if(mpirun)
  find_owner("${mpirun}")
  list(APPEND recommends openmpi-bin libopenmpi-dev)
  read_setting(libdw)
  if(libdw)
    list(APPEND recommends libdw-dev)
  else()
    list(APPEND lacking "the types of MPI's buffers (libdw-dev)")
  endif()
else()
  list(APPEND lacking "MPI (openmpi-bin, libopenmpi-dev)")
endif()
list(JOIN recommends ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)

if(lacking)
  list(JOIN lacking ", " lacking)
  message(WARNING "The grader was built without these, so its package will lack them: ${lacking}")
endif()
