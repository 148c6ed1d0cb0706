#pragma once

#include <optional>
#include <string>

#include "cql/lexer.h"

/// Text that was pasted from a page or a word processor has characters that cannot be seen, or that look like
/// others. A syntax error that only quotes one explains nothing, so these give its name.
namespace sibila::cql {

struct OddCharacter {
  std::string name;  ///< "U+00A0 NO-BREAK SPACE"
  std::string_view advice;
  bool is_letter_or_digit = false;
};

/// Nothing unless the token is a stray character other than those that ASCII prints.
std::optional<OddCharacter> stray_character(const Token& token);

/// The first typographic quotation mark inside a string or a quoted name, which may have been meant to end
/// it.
std::optional<OddCharacter> false_closing_quote(const Token& token);

}  // namespace sibila::cql
