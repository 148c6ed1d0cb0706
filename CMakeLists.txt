cmake_minimum_required(VERSION 3.25)
project(sibila VERSION 0.1.0 DESCRIPTION "A wide-column database that speaks CQL" LANGUAGES CXX)

# As part of another project, Sibila is the library alone.
if(PROJECT_IS_TOP_LEVEL)
  option(SIBILA_TESTS "Build the tests" OFF)
  option(SIBILA_JEMALLOC "Link the programs with jemalloc" ON)
  option(SIBILA_INSTALL "Build what cmake --install needs" ON)
endif()

include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

# A layer may include only those before it; tests/project/test_layers.py holds it to that.
set(SIBILA_LAYERS
    base disk tabular types ann ring protocol session cql schema model store replica query check cluster
    views upgrade net node client server library tools design)
set(SIBILA_PROGRAM_LAYERS tabular check server tools design)
foreach(layer IN LISTS SIBILA_LAYERS)
  if(PROJECT_IS_TOP_LEVEL OR NOT layer IN_LIST SIBILA_PROGRAM_LAYERS)
    add_subdirectory(src/${layer})
  endif()
endforeach()
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

add_subdirectory(apps/sibila)
add_subdirectory(apps/pulso)
add_subdirectory(examples)
add_subdirectory(bench)

if(SIBILA_INSTALL)
  include(cmake/install.cmake)
endif()

if(SIBILA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
