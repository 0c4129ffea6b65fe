cmake_minimum_required(VERSION 3.29)
project(Treefold VERSION 0.2.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# The same objects go into the program and into the Python module.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# GCC's optimiser raises the last three falsely in inlined library code; the sanitizer build covers them.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Wno-array-bounds -Wno-stringop-overflow
  -Wno-maybe-uninitialized)
# In a unit of several files, GCC takes each for a header.
add_compile_options(-Wno-subobject-linkage)

# The loader looks for each symbol in every library in turn, and re2 alone would put 65 before the common ones.
add_link_options(LINKER:--as-needed)

option(TREEFOLD_PYTHON "Build the Python package" ON)
option(TREEFOLD_TESTS "Build the tests" ON)

# The other libraries must be those that Arrow was built with, not the system's: pip names no prefix.
find_package(Arrow REQUIRED)
cmake_path(SET arrow_prefix NORMALIZE ${Arrow_DIR}/../../..)
list(APPEND CMAKE_PREFIX_PATH ${arrow_prefix})
foreach(package Parquet CLI11 FastFloat fmt indicators LibXml2 nlohmann_json OpenSSL re2 simdjson Threads yaml-cpp)
  find_package(${package} REQUIRED)
endforeach()
find_library(UTF8PROC utf8proc REQUIRED)
find_library(ICONV iconv REQUIRED)
find_library(EXPAT expat REQUIRED)
find_library(MINIZIP minizip REQUIRED)
find_library(ORC orc REQUIRED)
find_library(ZLIB z REQUIRED)
find_library(ISAL isal REQUIRED)
find_library(AZURE_BLOBS azure-storage-blobs REQUIRED)
find_library(AZURE_COMMON azure-storage-common REQUIRED)
find_library(AZURE_CORE azure-core REQUIRED)
find_library(AZURE_IDENTITY azure-identity REQUIRED)
find_library(AWS_S3 aws-cpp-sdk-s3 REQUIRED)
find_library(AWS_CORE aws-cpp-sdk-core REQUIRED)
find_library(AWS_CRT aws-crt-cpp REQUIRED)
find_library(LIBPQ pq REQUIRED)
find_library(SQLITE sqlite3 REQUIRED)
# What is installed finds these libraries where the build did. CMake's own path for the build has an empty entry, which
# would stand for the working directory.
cmake_path(GET UTF8PROC PARENT_PATH CMAKE_INSTALL_RPATH)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)

if(TREEFOLD_TESTS)
  find_package(GTest REQUIRED)
  enable_testing()
endif()
include(cmake/layers.cmake)

# A layer may use those that it names, and all that they use.
treefold_layer(base USES fmt::fmt yaml-cpp::yaml-cpp Threads::Threads ${UTF8PROC})
treefold_layer(values USES treefold_base ${EXPAT} simdjson::simdjson FastFloat::fast_float OpenSSL::Crypto re2::re2)
treefold_layer(storage USES treefold_base Arrow::arrow_shared ${ICONV} ${ISAL} ${AZURE_BLOBS} ${AZURE_COMMON}
  ${AZURE_CORE} ${AZURE_IDENTITY} ${AWS_S3} ${AWS_CORE} ${AWS_CRT} re2::re2)
treefold_layer(schemas USES treefold_values treefold_storage LibXml2::LibXml2)
treefold_layer(formats USES treefold_schemas nlohmann_json::nlohmann_json ${MINIZIP} Parquet::parquet_shared ${ORC} ${ZLIB} ${LIBPQ} ${SQLITE})
treefold_layer(ops USES treefold_values)
treefold_layer(expr USES treefold_ops ${ZLIB})
treefold_layer(mapping USES treefold_expr)
treefold_layer(plan USES treefold_expr)
treefold_layer(physical USES treefold_plan)
treefold_layer(steps USES treefold_mapping treefold_physical)
treefold_layer(engine USES treefold_steps treefold_formats)
treefold_layer(recipes USES treefold_engine nlohmann_json::nlohmann_json)

add_subdirectory(apps/server)
add_subdirectory(apps/cli)
if(TREEFOLD_PYTHON)
  find_package(Python 3.12 REQUIRED COMPONENTS Interpreter Development.Module)
  add_subdirectory(python)
endif()
include(cmake/install.cmake)
if(TREEFOLD_TESTS)
  add_subdirectory(tests)
endif()
