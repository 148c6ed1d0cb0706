# Adds the .cpp files under FOLDER to TARGET. In a unity build each subfolder is one translation unit,
# so the names in its files' anonymous namespaces must differ.
function(sibila_add_folder target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*.cpp)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH subfolder)
    string(MAKE_C_IDENTIFIER "${target}_${subfolder}" group)
    target_sources(${target} PRIVATE ${folder}/${source})
    set_source_files_properties(${folder}/${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
endfunction()

# Makes the current folder of src/ the library sibila_NAME. Further arguments are what it links with.
function(sibila_layer name)
  add_library(sibila_${name} STATIC)
  sibila_add_folder(sibila_${name} ${CMAKE_CURRENT_SOURCE_DIR})
  target_include_directories(sibila_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(sibila_${name} ${ARGN})
endfunction()

# Makes FOLDER the GoogleTest program NAME_test. Further arguments are what it links with.
function(sibila_unit_test name folder)
  add_executable(${name}_test)
  sibila_add_folder(${name}_test ${folder})
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name}_test PRIVATE ${ARGN} GTest::gmock GTest::gtest_main rapidcheck)
  # Optimising the tests' own code costs more time than it saves.
  target_compile_options(${name}_test PRIVATE -O0)
  add_test(NAME ${name} COMMAND ${name}_test)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT RC_PARAMS=seed=1 TIMEOUT 1800)
endfunction()

# What the installed programs share.
function(sibila_program target)
  target_link_libraries(${target} PRIVATE deps::allocator)
  if(SIBILA_JEMALLOC)
    # Nothing else would pull malloc out of a static archive.
    target_link_options(${target} PRIVATE -Wl,--undefined=malloc)
  endif()
endfunction()
