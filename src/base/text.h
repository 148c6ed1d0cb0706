#pragma once

#include <charconv>
#include <concepts>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace sibila {

/// These change ASCII letters only, as CQL's rules for names do.
std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);
bool equals_ignoring_case(std::string_view a, std::string_view b);

/// `text` between two `mark`s, with each `mark` inside it doubled.
std::string quote(std::string_view text, char mark);

std::string join(std::span<const std::string> parts, std::string_view separator = ", ");

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

constexpr bool is_ascii(std::string_view text) {
  // A loop without a branch takes many bytes at a time.
  unsigned char bits = 0;
  for (const char byte : text) bits |= static_cast<unsigned char>(byte);
  return bits < 0x80;
}

/// Without the spaces, tabs and line ends around it.
std::string_view trim(std::string_view text);

/// The number that all of `text` spells in decimal digits, with an optional sign; nothing if it does not fit.
template <std::integral T>
std::optional<T> parse_integer(std::string_view text) {
  if (text.size() > 1 && text[0] == '+' && is_digit(text[1])) text.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace sibila
