#include "http/message.h"

#include <cctype>
#include <charconv>
#include <cmath>

#include <fmt/core.h>

#include "base/text.h"

namespace pulso::http {
namespace {

/// More than any console sends; the rest of a longer form is not read.
constexpr std::size_t kMostFields = 1000;

std::string decode(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    unsigned char byte = 0;
    const char* digits = text.data() + i + 1;
    if (text[i] == '%' && i + 2 < text.size() &&
        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
      plain += static_cast<char>(byte);
      i += 2;
    } else {
      plain += text[i] == '+' ? ' ' : text[i];
    }
  }
  return plain;
}

}  // namespace

std::optional<std::string_view> Fields::find(std::string_view name) const {
  for (const auto& [key, value] : pairs) {
    if (sibila::equals_ignoring_case(key, name)) return value;
  }
  return std::nullopt;
}

Fields parse_form(std::string_view text) {
  Fields fields;
  while (!text.empty() && fields.pairs.size() < kMostFields) {
    const std::string_view field = text.substr(0, text.find('&'));
    text.remove_prefix(std::min(text.size(), field.size() + 1));
    const std::string_view name = field.substr(0, field.find('='));
    if (name.empty()) continue;
    fields.pairs.emplace_back(decode(name), decode(field.substr(std::min(field.size(), name.size() + 1))));
  }
  return fields;
}

std::string escape(std::string_view text) {
  std::string escaped;
  for (const unsigned char byte : text)
    escaped +=
        std::isalnum(byte) != 0 ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  return escaped;
}

std::optional<double> parse_decimal(std::string_view text) {
  text = sibila::trim(text);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

}  // namespace pulso::http
