find_package(GTest REQUIRED CONFIG)
find_package(rapidcheck REQUIRED)

foreach(layer IN LISTS SIBILA_LAYERS)
  if(IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/unit/${layer})
    sibila_unit_test(${layer} ${CMAKE_CURRENT_SOURCE_DIR}/unit/${layer} sibila_${layer})
  endif()
endforeach()

target_link_libraries(library_test PRIVATE sibila_server)
sibila_unit_test(faults ${CMAKE_CURRENT_SOURCE_DIR}/unit/faults sibila_library sibila_node deps::rocksdb)
sibila_unit_test(pulso_exports ${CMAKE_CURRENT_SOURCE_DIR}/unit/pulso_exports pulso_exports ICU::uc)

add_library(simulation STATIC)
sibila_add_folder(simulation ${CMAKE_CURRENT_SOURCE_DIR}/simulation)
target_include_directories(simulation PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(simulation PUBLIC sibila_cluster sibila_query)
target_link_libraries(cluster_test PRIVATE simulation)

add_executable(simulate simulate.cpp)
target_link_libraries(simulate PRIVATE simulation)
sibila_program(simulate)

add_executable(script_host)
sibila_add_folder(script_host ${CMAKE_CURRENT_SOURCE_DIR}/host)
target_link_libraries(script_host PRIVATE sibila_node)

add_executable(embedded_example ${PROJECT_SOURCE_DIR}/examples/embedded.cpp)
target_link_libraries(embedded_example PRIVATE sibila::sibila)
