cmake_minimum_required(VERSION 3.25)
project(sibila VERSION 0.1.0 DESCRIPTION "A wide-column database that speaks CQL" LANGUAGES CXX)

option(SIBILA_TESTS "Build the tests" OFF)
option(SIBILA_JEMALLOC "Link the programs with jemalloc" ON)

include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

# A layer may include only those before it; tests/project/test_layers.py holds it to that.
set(SIBILA_LAYERS
    base types ring protocol session cql schema model storage replica query check cluster net node client server library
    tools design)
foreach(layer IN LISTS SIBILA_LAYERS)
  add_subdirectory(src/${layer})
endforeach()

add_subdirectory(apps/sibila)
add_subdirectory(apps/pulso)
add_subdirectory(examples)

if(SIBILA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
