# Writes OUTPUT, the source of pulso::api::built_commit(), if it has changed. A copy of the tree without .git,
# as in an image's build, is told its commit by the variable SOURCE_COMMIT.
set(commit "$ENV{SOURCE_COMMIT}")
if(commit STREQUAL "" AND EXISTS ${SOURCE}/.git)
  execute_process(
    COMMAND git describe --always --dirty --abbrev=64 --exclude=*
    WORKING_DIRECTORY ${SOURCE}
    OUTPUT_VARIABLE commit
    OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
if(commit STREQUAL "")
  set(commit unknown)
elseif(NOT commit MATCHES "^[0-9a-f]+(-dirty)?$")
  message(FATAL_ERROR "SOURCE_COMMIT must be a commit's hash, and is '${commit}'")
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "#include \"api/commit.h\"
std::string_view pulso::api::built_commit() { return \"${commit}\"; }
")
