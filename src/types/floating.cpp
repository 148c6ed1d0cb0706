#include "types/floating.h"

#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>

#include <fmt/core.h>

#include "base/text.h"

namespace sibila::types {
namespace {

template <typename T>
std::string format_as_java(T value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value < 0 ? "-Infinity" : "Infinity";
  const T magnitude = std::abs(value);
  const bool plain = magnitude == 0 || (magnitude >= T(1e-3) && magnitude < T(1e7));
  std::array<char, 48> buffer{};
  const auto format = plain ? std::chars_format::fixed : std::chars_format::scientific;
  std::string_view text(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), value, format).ptr);
  // Java prints at least two digits, and takes the closest two: 4.9E-324.
  if (!plain && !text.contains('.'))
    text = {buffer.data(), std::to_chars(buffer.begin(), buffer.end(), value, format, 1).ptr};
  const std::string_view mantissa = text.substr(0, text.find('e'));
  const std::string exponent =
      plain ? "" : fmt::format("E{}", *parse_integer<int>(text.substr(mantissa.size() + 1)));
  return fmt::format("{}{}{}", mantissa, mantissa.contains('.') ? "" : ".0", exponent);
}

template <typename T>
std::optional<T> parse_as_java(std::string_view text) {
  text = trim(text);
  const T sign = text.starts_with('-') ? -1 : 1;
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  if (text == "NaN") return std::numeric_limits<T>::quiet_NaN();
  if (text == "Infinity") return sign * std::numeric_limits<T>::infinity();
  if (text.empty() || !(is_digit(text[0]) || text[0] == '.')) return std::nullopt;
  T value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (end != text.end()) return std::nullopt;
  if (error == std::errc::result_out_of_range)
    value = static_cast<T>(std::strtold(std::string(text).c_str(), nullptr));
  return sign * value;
}

}  // namespace

std::string format_floating(float value) {
  return format_as_java(value);
}

std::string format_floating(double value) {
  return format_as_java(value);
}

std::optional<float> parse_float(std::string_view text) {
  return parse_as_java<float>(text);
}

std::optional<double> parse_double(std::string_view text) {
  return parse_as_java<double>(text);
}

}  // namespace sibila::types
