#pragma once

#include <filesystem>
#include <string>

#include "base/result.h"

namespace sibila {

/// ICU's name for the encoding of a file's bytes: one of Unicode's, with or without a byte order mark, or
/// else windows-1252, which is Latin-1 as Windows writes it.
std::string detect_encoding(std::string_view bytes);

/// From that encoding, less the mark, and with all else as it is. `name` is for the error.
Result<std::string> to_utf8(std::string_view bytes, std::string_view name);

/// The same with \n for line ends, for a file of up to 64 MiB that people edit.
Result<std::string> decode_text(std::string_view bytes, std::string_view name);
Result<std::string> read_text_file(const std::filesystem::path& path);

std::size_t count_line_ends(std::string_view text);

}  // namespace sibila
