# Writes OUTPUT, the source of pulso::api::assets(), from the list FILES.
set(entries "")
foreach(path IN LISTS FILES)
  cmake_path(GET path FILENAME name)
  file(READ ${path} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND entries "{\"${name}\", \"${bytes}\"sv},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"api/assets.h\"
using namespace std::literals;
std::span<const pulso::api::Asset> pulso::api::assets() {
  static constexpr Asset kAll[]{${entries}};
  return kAll;
}
")
