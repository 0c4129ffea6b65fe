# cmake -B build -D CMAKE_PREFIX_PATH=WHERE_TREEFOLD_IS_INSTALLED && cmake --build build
cmake_minimum_required(VERSION 3.25)
project(RunMapping LANGUAGES CXX)

find_package(Treefold 0.1 REQUIRED)
add_executable(run_mapping run_mapping.cpp)
target_link_libraries(run_mapping PRIVATE Treefold::treefold)
