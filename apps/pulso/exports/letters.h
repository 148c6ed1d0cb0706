#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace pulso::exports {

using sibila::invalid;
using sibila::Result;
using Notes = std::vector<std::string>;

/// The file's text in UTF-8, without a byte-order mark. An empty `encoding` is detected.
Result<std::string> decode(std::string_view bytes, std::string encoding, Notes& notes);

/// For comparing: trimmed, in lower case, without accents, and with one kind of space, digit and minus.
std::string fold(std::string_view text);

/// The runs of letters and the runs of digits in folded text.
std::vector<std::string_view> split_words(std::string_view folded);

/// Whether `word` is one of the space-separated words of `list`.
bool is_among(std::string_view word, std::string_view list);

/// A cell as a message shows it: quoted, short and without control characters.
std::string shown(std::string_view text);

constexpr bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || static_cast<unsigned char>(c) >= 0x80;
}

}  // namespace pulso::exports
