# Each folder of src/ is a library, and its tests in tests/unit/ link with that library alone.

file(GENERATE OUTPUT precompiled.cpp CONTENT "")
add_library(treefold_precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
target_link_libraries(treefold_precompiled PRIVATE fmt::fmt)
target_precompile_headers(treefold_precompiled PRIVATE
  <algorithm> <atomic> <chrono> <filesystem> <functional> <map> <memory> <mutex> <optional> <span> <string>
  <unordered_map> <variant> <vector> <fmt/format.h>)

# The files of a folder are compiled as one unit, which halves the time of a build and of the linter. So their private
# names must differ.
function(treefold_units target)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER "${folder}" group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()

function(treefold_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" USES)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
  add_library(treefold_${name} STATIC ${sources})
  treefold_units(treefold_${name})
  target_include_directories(treefold_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(treefold_${name} PUBLIC ${layer_USES})
  if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(treefold_${name} REUSE_FROM treefold_precompiled)
  endif()
  set_target_properties(treefold_${name} PROPERTIES OPTIMIZE_DEPENDENCIES ON)
  treefold_test(${name}_test unit/${name} treefold_${name})
endfunction()

# One program of all the files in a folder of tests/.
function(treefold_test name folder library)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/${folder}/*.cpp)
  if(NOT sources OR NOT TREEFOLD_TESTS)
    return()
  endif()
  add_executable(${name} ${sources})
  treefold_units(${name})
  target_compile_definitions(${name} PRIVATE TREEFOLD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE ${library} GTest::gtest_main)
  # Tests take longer to optimise than to run.
  target_compile_options(${name} PRIVATE -O0)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST PROPERTIES LABELS ${name})
endfunction()

include(GoogleTest)
