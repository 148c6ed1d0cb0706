# The programs, the headers, and the library as one archive with its CMake package and pkg-config file.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Adds what ITEM links with, all the way down, to the lists `layers`, `archives` and `shared`.
function(sibila_gather item)
  string(REGEX REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1" item "${item}")
  if(item IN_LIST seen)
    return()
  endif()
  list(APPEND seen ${item})
  if(TARGET ${item})
    get_property(below TARGET ${item} PROPERTY INTERFACE_LINK_LIBRARIES)
    get_property(is_imported TARGET ${item} PROPERTY IMPORTED)
    get_property(type TARGET ${item} PROPERTY TYPE)
    if(NOT is_imported)
      list(APPEND layers ${item})
    elseif(NOT type STREQUAL "INTERFACE_LIBRARY")
      get_property(file TARGET ${item} PROPERTY LOCATION)
      list(APPEND below ${file})
    endif()
    foreach(next IN LISTS below)
      sibila_gather(${next})
    endforeach()
  elseif(item MATCHES "\\.a$")
    list(APPEND archives ${item})
  elseif(item MATCHES "\\.so[.0-9]*$")
    # By the name that it has at run time, so that a user needs no -dev package of it.
    execute_process(COMMAND ${SIBILA_OBJDUMP} -p ${item} OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
    if(headers MATCHES "SONAME +([^\n]+)")
      cmake_path(REPLACE_FILENAME item ${CMAKE_MATCH_1})
    endif()
    list(APPEND shared ${item})
  endif()
  return(PROPAGATE seen layers archives shared)
endfunction()

# GNU's, whichever the compiler would choose.
find_program(SIBILA_LD ld.bfd REQUIRED)
find_program(SIBILA_NM nm REQUIRED)
find_program(SIBILA_OBJCOPY objcopy REQUIRED)
find_program(SIBILA_OBJDUMP objdump REQUIRED)

# The layers, RocksDB, Protobuf and the rest are linked into one object, in which only sibila's own names stay
# visible. So a program may have another RocksDB, Asio or Protobuf beside it.
sibila_gather(sibila_library)
list(TRANSFORM layers REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE layer_files)
add_custom_command(
  OUTPUT libsibila.a
  COMMAND ${SIBILA_LD} --relocatable --force-group-allocation -o sibila.o --whole-archive ${layer_files}
          --no-whole-archive --start-group ${archives} --end-group
  # GCC's "unique" symbols can be made local only by way of weak. Undefined ones must stay strong.
  COMMAND ${SIBILA_NM} --defined-only --extern-only --just-symbols sibila.o > sibila.defined
  COMMAND ${SIBILA_OBJCOPY} --weaken-symbols=sibila.defined sibila.o
  COMMAND ${SIBILA_OBJCOPY} --wildcard --keep-global-symbol=_ZN6sibila* --keep-global-symbol=_ZN?6sibila*
          --strip-unneeded --remove-section=.llvm_addrsig sibila.o
  COMMAND ${CMAKE_AR} rcs libsibila.a sibila.o
  DEPENDS ${layers} ${archives}
  VERBATIM)
add_custom_target(installable ALL DEPENDS libsibila.a)
add_dependencies(installable sibila pulso)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/sibila)
list(JOIN shared " " shared_flags)
file(RELATIVE_PATH pkgconfig_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/sibila.pc.in sibila.pc @ONLY)
configure_package_config_file(cmake/sibilaConfig.cmake.in sibilaConfig.cmake INSTALL_DESTINATION ${package_folder}
                              PATH_VARS CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(sibilaConfigVersion.cmake COMPATIBILITY SameMinorVersion)

install(TARGETS sibila pulso COMPONENT programs)
install(DIRECTORY include/sibila TYPE INCLUDE COMPONENT library)
install(FILES ${PROJECT_BINARY_DIR}/libsibila.a TYPE LIB COMPONENT library)
install(FILES ${PROJECT_BINARY_DIR}/sibila.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT library)
install(FILES ${PROJECT_BINARY_DIR}/sibilaConfig.cmake ${PROJECT_BINARY_DIR}/sibilaConfigVersion.cmake
        DESTINATION ${package_folder} COMPONENT library)
