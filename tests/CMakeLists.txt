# The tests of each layer, in unit/, are declared with the layer.
set_source_files_properties(unit/expr/manual_test.cpp TARGET_DIRECTORY expr_test
  PROPERTIES COMPILE_DEFINITIONS TREEFOLD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
set_source_files_properties(unit/engine/saved_forms_test.cpp TARGET_DIRECTORY engine_test
  PROPERTIES COMPILE_DEFINITIONS TREEFOLD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# The engine against a naive interpreter, and round trips, on random jobs.
treefold_test(property_test property treefold_recipes)

# Every case must give the bytes of its expected/, however the work is divided.
function(treefold_cases name)
  add_test(NAME cases.${name} COMMAND treefold_cli test tests/cases examples --exact --timeout 600 ${ARGN}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

treefold_cases(default)
treefold_cases(one_thread --threads 1)
treefold_cases(tiny_batches --threads 4 --batch-size 16)
treefold_cases(spilled --spill-size 1)
