#include "types/constant.h"

#include <charconv>
#include <optional>
#include <ranges>
#include <vector>

#include "base/text.h"
#include "types/composite.h"
#include "types/floating.h"
#include "types/literal.h"
#include "types/scalar.h"
#include "types/value.h"

namespace sibila::types {
namespace {

/// As 0x1.8p1. The exponent is required.
template <typename T>
std::optional<T> parse_hexadecimal_floating(std::string_view text) {
  const T sign = text.starts_with('-') ? -1 : 1;
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const std::string lower = to_lower(text);
  if (!lower.starts_with("0x") || lower.starts_with("0x-") || !lower.contains('p')) return std::nullopt;
  T value = 0;
  const auto [end, error] = std::from_chars(text.begin() + 2, text.end(), value, std::chars_format::hex);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return sign * value;
}

template <typename T>
std::optional<T> parse_java_floating(std::string_view text,
                                     std::optional<T> (*parse_decimal)(std::string_view)) {
  text = trim(text);
  const bool has_suffix = text.size() > 1 && std::string_view("fFdD").contains(text.back()) &&
                          (is_digit(text[text.size() - 2]) || text[text.size() - 2] == '.');
  if (has_suffix) text.remove_suffix(1);
  if (const std::optional<T> number = parse_decimal(text)) return number;
  return parse_hexadecimal_floating<T>(text);
}

/// One to four decimal numbers between dots. Each but the last is one byte.
std::optional<Bytes> parse_short_address(std::string_view text) {
  constexpr std::size_t kLongestAddress = 15;
  if (text.size() > kLongestAddress || text.contains('+')) return std::nullopt;
  std::vector<std::uint32_t> parts;
  for (const auto digits : std::views::split(text, '.')) {
    const auto part = parse_integer<std::uint32_t>(std::string_view(digits));
    if (!part) return std::nullopt;
    parts.push_back(*part);
  }
  if (parts.empty() || parts.size() > 4) return std::nullopt;
  std::uint32_t address = parts.back();
  parts.pop_back();
  if (!parts.empty() && address >> (32 - 8 * parts.size()) != 0) return std::nullopt;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (parts[i] > 0xFF) return std::nullopt;
    address |= parts[i] << (24 - 8 * i);
  }
  return big_endian(address);
}

/// The fields between the colons of `text`, without their escapes. Nothing stands for null.
std::vector<std::optional<std::string>> split_at_colons(std::string_view text) {
  std::vector<std::optional<std::string>> fields;
  for (std::size_t at = 0; !text.empty() && at <= text.size(); ++at) {
    const std::size_t start = at;
    std::string field;
    for (; at < text.size() && text[at] != ':'; ++at) {
      const std::string_view next_two = text.substr(at, 2);
      if (next_two == "\\:" || next_two == "\\@") ++at;
      field += text[at];
    }
    fields.push_back(text.substr(start, at - start) == "@" ? std::nullopt : std::optional(std::move(field)));
  }
  return fields;
}

Result<Bytes> parse_fields(const Type& type, std::string_view text, const Clock& clock) {
  const auto spelled = split_at_colons(text);
  if (spelled.size() > type.parts.size()) {
    return invalid("Invalid tuple literal: too many elements. Type {} expects {} but got {}", to_cql(type),
                   type.parts.size(), spelled.size());
  }
  std::vector<std::optional<Bytes>> fields(spelled.size());
  for (std::size_t i = 0; i < spelled.size(); ++i) {
    if (spelled[i]) fields[i] = TRY(parse_constant(*type.parts[i], *spelled[i], clock));
  }
  return pack_tuple(fields);
}

}  // namespace

Result<Bytes> parse_constant(const Type& type, std::string_view text, const Clock& clock) {
  using enum TypeKind;
  switch (type.kind) {
    case kBoolean:
      if (text.empty()) return encode_boolean(false);
      break;
    case kFloat:
      if (const auto number = parse_java_floating(text, parse_float)) return encode_float(*number);
      break;
    case kDouble:
      if (const auto number = parse_java_floating(text, parse_double)) return encode_double(*number);
      break;
    case kInet:
      if (auto address = parse_short_address(text)) return *std::move(address);
      break;
    case kTimestamp:
      if (equals_ignoring_case(text, "now")) return encode_bigint(clock.now() / 1000);
      break;
    case kTuple:
    case kUser: return parse_fields(type, text, clock);
    case kList:
    case kSet:
    case kMap:
    case kVector: return parse_value_in_hex(type, text);
    default: break;
  }
  return parse_scalar(type, text);
}

Result<Bytes> parse_value_in_hex(const Type& type, std::string_view digits) {
  const Bytes value = TRY(parse_scalar(*native(TypeKind::kBlob), digits));
  TRY(validate(type, value));
  return normalize(type, value);
}

}  // namespace sibila::types
