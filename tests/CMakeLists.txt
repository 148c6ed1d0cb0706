find_package(GTest REQUIRED CONFIG)
find_package(rapidcheck REQUIRED)

foreach(layer IN LISTS SIBILA_LAYERS)
  if(IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/unit/${layer})
    sibila_unit_test(${layer} ${CMAKE_CURRENT_SOURCE_DIR}/unit/${layer} sibila_${layer})
  endif()
endforeach()

target_link_libraries(library_test PRIVATE sibila_server)
sibila_unit_test(faults ${CMAKE_CURRENT_SOURCE_DIR}/unit/faults sibila_library sibila_node)
if(NOT CMAKE_CXX_FLAGS_DEBUG MATCHES sanitize)
  sibila_unit_test(allocations ${CMAKE_CURRENT_SOURCE_DIR}/unit/allocations sibila_tools sibila_server)
endif()
sibila_unit_test(pulso_exports ${CMAKE_CURRENT_SOURCE_DIR}/unit/pulso_exports pulso_exports ICU::uc)

add_library(simulation STATIC)
sibila_add_folder(simulation ${CMAKE_CURRENT_SOURCE_DIR}/simulation)
target_include_directories(simulation PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(simulation PUBLIC sibila_views)
target_link_libraries(cluster_test PRIVATE simulation)

add_executable(simulate simulate.cpp)
target_link_libraries(simulate PRIVATE simulation)
sibila_program(simulate)

add_library(store_trials STATIC)
sibila_add_folder(store_trials ${CMAKE_CURRENT_SOURCE_DIR}/store_trials)
target_include_directories(store_trials PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(store_trials PUBLIC sibila_store)
target_link_libraries(store_test PRIVATE store_trials)

add_executable(try_store try_store.cpp)
target_link_libraries(try_store PRIVATE store_trials)
sibila_program(try_store)

add_executable(script_host)
sibila_add_folder(script_host ${CMAKE_CURRENT_SOURCE_DIR}/host)
target_link_libraries(script_host PRIVATE sibila_node)

add_executable(sibila_next next_release.cpp $<TARGET_OBJECTS:sibila>)
target_link_libraries(sibila_next PRIVATE $<TARGET_PROPERTY:sibila,LINK_LIBRARIES>)
sibila_program(sibila_next)

add_executable(contend concurrency/contend.cpp)
target_link_libraries(contend PRIVATE sibila_library sibila_node)

add_executable(embedded_example ${PROJECT_SOURCE_DIR}/examples/embedded.cpp)
target_link_libraries(embedded_example PRIVATE sibila::sibila)

add_library(fuzz_targets STATIC)
sibila_add_folder(fuzz_targets ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/targets)
target_compile_definitions(fuzz_targets PUBLIC SIBILA_TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(fuzz_targets PUBLIC simulation PRIVATE store_trials sibila_node pulso_api pulso_exports)
sibila_unit_test(fuzz ${CMAKE_CURRENT_SOURCE_DIR}/unit/fuzz fuzz_targets)

# Elsewhere it is only compiled, so that it cannot rot.
add_library(fuzz_main OBJECT fuzz/main.cpp)
target_link_libraries(fuzz_main PUBLIC fuzz_targets)
if(CMAKE_CXX_FLAGS_DEBUG MATCHES fuzzer)
  add_executable(fuzz)
  target_link_libraries(fuzz PRIVATE fuzz_main)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
  # The fuzzer is to be led by the product's branches, and not by those of its own mutator.
  target_compile_options(fuzz_main PRIVATE -fno-sanitize=all)
endif()
