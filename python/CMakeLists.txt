# The Python package. In a build it lies in build/python, ready for PYTHONPATH.
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(treefold_python NB_SUPPRESS_WARNINGS NOSTRIP ${sources})
treefold_units(treefold_python)
set_target_properties(treefold_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY treefold)
set_target_properties(nanobind-static PROPERTIES COMPILE_WARNING_AS_ERROR OFF)
# LINK_ONLY keeps src/ off the include path: a front end sees the public headers alone.
target_include_directories(treefold_python PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(treefold_python PRIVATE $<LINK_ONLY:treefold_recipes> Arrow::arrow_shared)
target_link_options(treefold_python PRIVATE LINKER:--exclude-libs,ALL)
target_compile_definitions(treefold_python PRIVATE TREEFOLD_VERSION="${PROJECT_VERSION}")

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} treefold/*)
list(FILTER modules EXCLUDE REGEX __pycache__)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/treefold)
foreach(module ${modules})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module} SYMBOLIC)
endforeach()
