#include "tabular/words.h"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

namespace sibila::tabular {

std::string fold(std::string_view text) {
  if (is_ascii(text)) return to_lower(trim(text));
  UErrorCode status = U_ZERO_ERROR;
  icu::UnicodeString wide = icu::UnicodeString::fromUTF8(text);
  // The ordinal sign and the ring are typed for degrees.
  wide.findAndReplace(u'º', u'°').findAndReplace(u'˚', u'°').foldCase();
  const icu::UnicodeString parts = icu::Normalizer2::getNFKDInstance(status)->normalize(wide, status);
  icu::UnicodeString plain;
  for (std::int32_t i = 0; i < parts.length(); ++i) {
    if ((U_GET_GC_MASK(parts[i]) & (U_GC_MN_MASK | U_GC_CF_MASK)) != 0) continue;
    plain.append(u_hasBinaryProperty(parts[i], UCHAR_DASH) != 0 ? u'-' : parts[i]);
  }
  std::string folded;
  return to_lower(trim(plain.toUTF8String(folded)));
}

std::vector<std::string_view> split_words(std::string_view folded) {
  std::vector<std::string_view> words;
  for (auto at = folded.begin(); at != folded.end();) {
    const auto end = std::find_if_not(at, folded.end(), is_digit(*at) ? is_digit : is_letter);
    if (end != at) words.emplace_back(at, end);
    at = std::max(end, at + 1);
  }
  return words;
}

bool is_among(std::string_view word, std::string_view list) {
  if (word.empty() || word.contains(' ')) return false;
  for (std::size_t at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

std::string name_key(std::string_view name) {
  const icu::UnicodeString wide = icu::UnicodeString::fromUTF8(name).foldCase();
  icu::UnicodeString kept;
  for (std::int32_t i = 0; i < wide.length(); i = wide.moveIndex32(i, 1)) {
    if (u_isalnum(wide.char32At(i)) != 0) kept.append(wide.char32At(i));
  }
  std::string key;
  return kept.toUTF8String(key);
}

std::string unaccented_name_key(std::string_view name) {
  return name_key(fold(name));
}

bool take_word(std::string_view& text, std::string_view list) {
  std::string_view rest = text;
  if (!is_among(take_while(rest, is_letter), list)) return false;
  text = rest;
  return true;
}

}  // namespace sibila::tabular
