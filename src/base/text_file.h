#pragma once

#include <filesystem>
#include <string>

#include "base/result.h"

namespace sibila {

/// UTF-8 with \n for line ends, from UTF-8 or from what a byte order mark says. `name` is for the error.
Result<std::string> decode_text(std::string_view bytes, std::string_view name);
Result<std::string> read_text_file(const std::filesystem::path& path);

}  // namespace sibila
