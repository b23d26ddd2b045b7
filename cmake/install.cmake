# What `cmake --install` copies. Each part finds the others by a relative path, so the prefix can be
# moved.

set(program_folder lib/forkjoin)
set(course_folder share/forkjoin)
set(staging_folder "${PROJECT_BINARY_DIR}/to_install")

set(open_to_all OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ
                WORLD_EXECUTE)
set(CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS ${open_to_all})
set(CMAKE_INSTALL_MESSAGE NEVER)  # There are a thousand files.

# The launcher leaves some parts for later, and an installed grader cannot build them.
install(CODE "
  if(NOT EXISTS \"${PROJECT_BINARY_DIR}/ready/everything\")
    execute_process(COMMAND \"${CMAKE_COMMAND}\" --build \"${PROJECT_BINARY_DIR}\" --target grader
                    COMMAND_ERROR_IS_FATAL ANY)
  endif()")
install(TARGETS ${grader_base} ${grader_parts} DESTINATION ${program_folder})

# `c++` and `g++` are links, which may one day lead to a compiler that the harness does not fit.
file(REAL_PATH "${CMAKE_CXX_COMPILER}" lasting_compiler)
if(NOT lasting_compiler MATCHES "\\+\\+[^/]*$")  # Such as ccache, which goes by the link's name.
  set(lasting_compiler "${CMAKE_CXX_COMPILER}")
endif()
describe_toolchain("${staging_folder}" ../../${course_folder} "${lasting_compiler}"
                   TARGET_FILE_NAME "")
install(FILES "${staging_folder}/toolchain.txt" DESTINATION ${program_folder})

file(MAKE_DIRECTORY "${staging_folder}")
file(CREATE_LINK ../${program_folder}/forkjoin "${staging_folder}/forkjoin" SYMBOLIC)
install(FILES "${staging_folder}/forkjoin" DESTINATION bin)

# The course, and all that it takes to build the grader again: handouts are made of these.
# A handout has no solutions, and is installed too when its image is built.
install(DIRECTORY chapters exercises solutions docs teaching cmake docker .devcontainer
        DESTINATION ${course_folder} OPTIONAL
        REGEX "\\.sh$|/(docs/book|teaching/.*)/(build|check|export|python)$" PERMISSIONS ${open_to_all}
        REGEX "/(\\.cache|__pycache__)$" EXCLUDE)
install(DIRECTORY grader DESTINATION ${course_folder}
        PATTERN "*.sh" PERMISSIONS ${open_to_all}
        REGEX "/grader/(tests|benchmarks)$|/\\.cache$" EXCLUDE)
install(DIRECTORY .github/actions DESTINATION ${course_folder}/.github OPTIONAL
        PATTERN "*.sh" PERMISSIONS ${open_to_all})
install(FILES .clangd CHANGELOG.md CMakeLists.txt CMakePresets.json CONTRIBUTING.md environment.yml LICENSE
              README.md
        DESTINATION ${course_folder})
install(FILES compose.yaml DESTINATION ${course_folder} OPTIONAL)
install(PROGRAMS forkjoin DESTINATION ${course_folder})
install(FILES LICENSE DESTINATION share/doc/forkjoin RENAME copyright)

# .clangd looks in this folder for the flags of the examples, and of the exercises' tests.
set(editor_flags -xc++ -std=c++20 -fopenmp -DOMPI_SKIP_MPICXX -I../../chapters
                 -I../../grader/harness/include)
foreach(folder IN LISTS include_folders MPI_CXX_INCLUDE_DIRS LIBOMP_INCLUDE_DIR)
  if(folder)
    list(APPEND editor_flags "-idirafter${folder}")
  endif()
endforeach()
list(JOIN editor_flags "\n" editor_flags)
file(WRITE "${staging_folder}/compile_flags.txt" "${editor_flags}\n")
install(FILES "${staging_folder}/compile_flags.txt" DESTINATION ${course_folder}/build/course)

set(completion grader/cli/completion/forkjoin)
install(FILES ${completion}.bash DESTINATION share/bash-completion/completions RENAME forkjoin)
install(FILES ${completion}.fish DESTINATION share/fish/vendor_completions.d)
foreach(folder site-functions vendor-completions)  # Under /usr, Debian's zsh reads only the second.
  install(FILES ${completion}.zsh DESTINATION share/zsh/${folder} RENAME _forkjoin)
endforeach()
