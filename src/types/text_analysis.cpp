#include "types/text_analysis.h"

#include <algorithm>

#include <unicode/locid.h>
#include <unicode/normalizer2.h>
#include <unicode/unistr.h>

#include "base/result.h"
#include "base/text.h"
#include "types/ascii_folding.h"

namespace sibila::types {
namespace {

icu::UnicodeString composed(const icu::UnicodeString& text) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = icu::Normalizer2::getNFCInstance(status);
  SIBILA_CHECK(U_SUCCESS(status));
  return normalizer->normalize(text, status);
}

icu::UnicodeString folded_to_ascii(const icu::UnicodeString& text) {
  icu::UnicodeString folded;
  for (std::int32_t at = 0; at < text.length(); ++at) {
    const std::string_view ascii = ascii_for(text[at]);
    if (ascii.empty()) folded.append(text[at]);
    for (const char character : ascii) folded.append(static_cast<char16_t>(character));
  }
  return folded;
}

}  // namespace

Bytes TextAnalysis::apply(BytesView text) const {
  if (!changes_text() || std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; }))
    return lowers ? to_lower(text) : Bytes(text);
  auto analysed = icu::UnicodeString::fromUTF8(text);
  if (lowers) analysed.toLower(icu::Locale::getRoot());
  if (normalizes) analysed = composed(analysed);
  if (folds_to_ascii) analysed = folded_to_ascii(analysed);
  Bytes result;
  analysed.toUTF8String(result);
  return result;
}

}  // namespace sibila::types
