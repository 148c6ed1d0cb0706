#include "exports/letters.h"

#include <algorithm>

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include "base/text.h"
#include "base/text_file.h"

namespace pulso::exports {

Result<std::string> decode(std::string_view bytes, std::string encoding, Notes& notes) {
  if (encoding.empty()) encoding = sibila::detect_encoding(bytes);
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
  icu::UnicodeString wide(bytes.data(), static_cast<std::int32_t>(bytes.size()), converter.getAlias(),
                          status);
  if (U_FAILURE(status)) {
    return invalid("the encoding {} is not known; give --encoding utf-8, utf-16le, utf-16be or latin1",
                   shown(encoding));
  }
  std::string text;
  wide.tempSubString(wide.startsWith(u'\uFEFF') ? 1 : 0).toUTF8String(text);
  notes.push_back("encoding: " + (text == bytes && sibila::is_ascii(text) ? "ASCII" : encoding));
  return text;
}

std::string fold(std::string_view text) {
  if (sibila::is_ascii(text)) return sibila::to_lower(sibila::trim(text));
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
  return sibila::to_lower(sibila::trim(plain.toUTF8String(folded)));
}

std::vector<std::string_view> split_words(std::string_view folded) {
  std::vector<std::string_view> words;
  for (auto at = folded.begin(); at != folded.end();) {
    const auto end = std::find_if_not(at, folded.end(), sibila::is_digit(*at) ? sibila::is_digit : is_letter);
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
