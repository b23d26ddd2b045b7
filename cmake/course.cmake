# Two tests for each exercise, which is found by its folder.

file(GLOB manifests CONFIGURE_DEPENDS exercises/*/*/exercise.yaml)
foreach(manifest IN LISTS manifests)
  get_filename_component(folder "${manifest}" DIRECTORY)
  get_filename_component(id "${folder}" NAME)
  add_test(NAME exercise/${id} COMMAND forkjoin author verify ${id} --no-timing --only core)
  add_test(NAME corpus/${id} COMMAND forkjoin author verify ${id} --no-timing --only corpus)
  set_tests_properties(exercise/${id} PROPERTIES LABELS exercise TIMEOUT 1200 COST 4)
  set_tests_properties(corpus/${id} PROPERTIES LABELS corpus TIMEOUT 3000 COST 3)
endforeach()
