#include "exports/notes.h"

#include <unicode/uchar.h>
#include <unicode/unistr.h>

namespace pulso::exports {

std::string shown(std::string_view text) {
  constexpr std::size_t kLongest = 80;
  icu::UnicodeString wide = icu::UnicodeString::fromUTF8(text.substr(0, kLongest));
  for (std::int32_t i = 0; i < wide.length(); ++i) {
    if (u_iscntrl(wide[i]) != 0) wide.setCharAt(i, u' ');
  }
  std::string result = "\"";
  return wide.toUTF8String(result) + (text.size() > kLongest ? "...\"" : "\"");
}

}  // namespace pulso::exports
