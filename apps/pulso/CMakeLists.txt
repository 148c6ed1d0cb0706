# Makes the folder NAME the library pulso_NAME. Further arguments are what it links with.
function(pulso_part name)
  add_library(pulso_${name} STATIC)
  sibila_add_folder(pulso_${name} ${CMAKE_CURRENT_SOURCE_DIR}/${name})
  target_include_directories(pulso_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(pulso_${name} ${ARGN})
endfunction()

pulso_part(weather PUBLIC sibila_base)
pulso_part(exports PUBLIC pulso_weather PRIVATE sibila_tabular ICU::i18n)
pulso_part(store PUBLIC pulso_weather sibila::sibila PRIVATE OpenSSL::Crypto)
pulso_part(http PUBLIC sibila_base PRIVATE Boost::headers CURL::libcurl)
pulso_part(api PUBLIC pulso_store pulso_http PRIVATE sibila_tabular Boost::json)
target_compile_definitions(pulso_api PUBLIC PULSO_VERSION="${PROJECT_VERSION}")

find_file(PULSO_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js DOC "Chart.js 3" REQUIRED)
file(GLOB assets CONFIGURE_DEPENDS web/*.html web/*.css web/*.js web/*.json web/*.svg)
list(APPEND assets ${PULSO_CHART_JS})
add_custom_command(
  OUTPUT assets.cpp
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=assets.cpp "-DFILES=${assets}" -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${assets} embed.cmake
  VERBATIM)
target_sources(pulso_api PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)

# It runs in every build, and rewrites its one small file only for another commit.
add_custom_target(
  pulso_commit
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=commit.cpp -DSOURCE=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/commit.cmake
  BYPRODUCTS commit.cpp
  VERBATIM)
target_sources(pulso_api PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/commit.cpp)

add_executable(pulso)
sibila_add_folder(pulso ${CMAKE_CURRENT_SOURCE_DIR}/cli)
target_link_libraries(pulso PRIVATE pulso_api pulso_exports Boost::json CLI11::CLI11)
sibila_program(pulso)
