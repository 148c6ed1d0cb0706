#include "cql/odd_character.h"

#include <array>

#include <fmt/format.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

namespace sibila::cql {
namespace {

/// Removes the first character from `text`, which is not empty. Negative for bytes that are not UTF-8.
UChar32 take_code_point(std::string_view& text) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  const auto available = static_cast<std::int32_t>(std::min<std::size_t>(text.size(), U8_MAX_LENGTH));
  std::int32_t size = 0;
  UChar32 code = 0;
  U8_NEXT(bytes, size, available, code);  // NOLINT(bugprone-inc-dec-in-conditions): ICU's own macro.
  text.remove_prefix(static_cast<std::size_t>(size));
  return code;
}

std::string unicode_name(UChar32 code) {
  std::array<char, 128> name{};
  UErrorCode status = U_ZERO_ERROR;
  u_charName(code, U_EXTENDED_CHAR_NAME, name.data(), static_cast<std::int32_t>(name.size()) - 1, &status);
  return fmt::format("U+{:04X} {}", code, name.data());
}

bool has_property(UChar32 code, UProperty property) {
  return u_hasBinaryProperty(code, property) != 0;
}

std::string_view advice_for(UChar32 code) {
  if (has_property(code, UCHAR_WHITE_SPACE)) return "write a plain space";
  if (has_property(code, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) || u_iscntrl(code) != 0)
    return "it cannot be seen; remove it";
  if (has_property(code, UCHAR_QUOTATION_MARK)) return "write a straight quote, ' for text or \" for a name";
  if (has_property(code, UCHAR_DASH)) return "write a plain -";
  return "outside quotes, CQL takes only ASCII";
}

}  // namespace

std::optional<OddCharacter> stray_character(const Token& token) {
  if (token.kind != Token::Kind::kStray) return std::nullopt;
  std::string_view text = token.text;
  const UChar32 code = take_code_point(text);
  if (code < 0 || (code > ' ' && code <= '~')) return std::nullopt;
  return OddCharacter{unicode_name(code), advice_for(code), u_isalnum(code) != 0};
}

std::optional<OddCharacter> false_closing_quote(const Token& token) {
  if (!token.text.starts_with('\'') && !token.text.starts_with('"')) return std::nullopt;
  for (std::string_view text = token.text; !text.empty();) {
    const UChar32 code = take_code_point(text);
    if (code > '~' && has_property(code, UCHAR_QUOTATION_MARK))
      return OddCharacter{unicode_name(code), "only a straight quote ends a string or a name"};
  }
  return std::nullopt;
}

}  // namespace sibila::cql
