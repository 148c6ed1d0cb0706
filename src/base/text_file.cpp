#include "base/text_file.h"

#include <algorithm>
#include <span>

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include "base/file.h"

namespace sibila {
namespace {

/// Whether any character beyond ASCII is in UTF-8, which in Latin-1 hardly happens by chance.
bool has_utf8(std::string_view bytes) {
  const icu::UnicodeString wide = icu::UnicodeString::fromUTF8(bytes);
  return std::ranges::any_of(std::span(wide.getBuffer(), wide.length()),
                             [](char16_t unit) { return unit > 0x7F && unit != u'\uFFFD'; });
}

}  // namespace

// ICU tells the one-byte encodings apart by their prose, of which statements and tables have too little. So
// only its verdict on Unicode counts.
std::string detect_encoding(std::string_view bytes) {
  constexpr int kLeastConfidence = 25;
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), bytes.data(), static_cast<std::int32_t>(bytes.size()), &status);
  std::int32_t count = 0;
  const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
  for (const UCharsetMatch* match : std::span(matches, count)) {
    const std::string_view name = ucsdet_getName(match, &status);
    if (name.starts_with("UTF-") && ucsdet_getConfidence(match, &status) >= kLeastConfidence)
      return std::string(name);
  }
  return "windows-1252";
}

Result<std::string> to_utf8(std::string_view bytes, std::string_view name) {
  // ICU counts in 32 bits, and a byte may become three.
  if (bytes.size() > std::size_t{512} << 20) return invalid("{} is larger than 512 MiB", name);
  const std::string encoding = detect_encoding(bytes);
  if (!encoding.starts_with("UTF-") && has_utf8(bytes))
    return invalid("{} is UTF-8 only in part. Save it as UTF-8", name);
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  const icu::UnicodeString wide(bytes.data(), static_cast<std::int32_t>(bytes.size()), converter.getAlias(),
                                status);
  if (U_FAILURE(status)) return invalid("{} is {} only in part. Save it as UTF-8", name, encoding);
  std::string text;
  return wide.tempSubString(wide.startsWith(u'\uFEFF') ? 1 : 0).toUTF8String(text);
}

Result<std::string> decode_text(std::string_view bytes, std::string_view name) {
  if (bytes.size() > std::size_t{64} << 20) return invalid("{} is larger than 64 MiB", name);
  std::string text = TRY(to_utf8(bytes, name));
  if (text.contains('\0')) return invalid("{} is not text. Save it as UTF-8", name);
  if (text.contains('\n')) std::erase(text, '\r');
  std::ranges::replace(text, '\r', '\n');
  return text;
}

Result<std::string> read_text_file(const std::filesystem::path& path) {
  return decode_text(TRY(read_file(path)), path.string());
}

std::size_t count_line_ends(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count(text, '\n'));
}

}  // namespace sibila
