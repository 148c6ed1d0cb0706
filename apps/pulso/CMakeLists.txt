# Makes the folder NAME the library pulso_NAME. Further arguments are what it links with.
function(pulso_part name)
  add_library(pulso_${name} STATIC)
  sibila_add_folder(pulso_${name} ${CMAKE_CURRENT_SOURCE_DIR}/${name})
  target_include_directories(pulso_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(pulso_${name} ${ARGN})
endfunction()

pulso_part(weather PUBLIC sibila_base)
pulso_part(exports PUBLIC pulso_weather PRIVATE ICU::uc ICU::i18n deps::csv)
