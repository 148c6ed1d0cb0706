#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

/// Reads tables as people save them. It knows neither CQL nor weather: its callers say which names a header
/// may have, and settle what a file leaves open.
namespace sibila::tabular {

/// For comparing: trimmed, in lower case, without accents, and with one kind of space, digit and minus.
std::string fold(std::string_view text);

/// Only the letters and digits of a name, in one letter case.
std::string name_key(std::string_view name);
/// The same, without accents.
std::string unaccented_name_key(std::string_view name);

/// The runs of letters and the runs of digits in folded text.
std::vector<std::string_view> split_words(std::string_view folded);

/// Whether `word` is one of the space-separated words of `list`.
bool is_among(std::string_view word, std::string_view list);

constexpr bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || static_cast<unsigned char>(c) >= 0x80;
}

/// Each `take_` function of this library removes from the start of `text` what it finds there.
template <typename Test>
std::string_view take_while(std::string_view& text, Test test) {
  const std::string_view run(text.begin(), std::ranges::find_if_not(text, test));
  text.remove_prefix(run.size());
  return run;
}

inline std::string_view take_digits(std::string_view& text) {
  return take_while(text, is_digit);
}

inline std::string_view take_any_of(std::string_view& text, std::string_view characters) {
  return take_while(text, [characters](char c) { return characters.contains(c); });
}

inline bool take_prefix(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  if (found) text.remove_prefix(prefix.size());
  return found;
}

/// Takes a whole word, if `list` has it.
bool take_word(std::string_view& text, std::string_view list);

}  // namespace sibila::tabular
