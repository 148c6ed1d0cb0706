#include "base/text_file.h"

#include <algorithm>

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include "base/file.h"

namespace sibila {

Result<std::string> decode_text(std::string_view bytes, std::string_view name) {
  constexpr std::size_t kLargestText = std::size_t{64} << 20;
  if (bytes.size() > kLargestText) return invalid("{} is larger than 64 MiB", name);
  const auto size = static_cast<std::int32_t>(bytes.size());
  UErrorCode status = U_ZERO_ERROR;
  std::int32_t mark = 0;
  const char* marked = ucnv_detectUnicodeSignature(bytes.data(), size, &mark, &status);
  std::string text;
  icu::UnicodeString(bytes.data() + mark, size - mark, marked != nullptr ? marked : "UTF-8")
      .toUTF8String(text);
  if (text.contains('\0') || (marked == nullptr && text != bytes))
    return invalid("{} is not UTF-8. Save it as that", name);
  if (text.contains('\n')) std::erase(text, '\r');
  std::ranges::replace(text, '\r', '\n');
  return text;
}

Result<std::string> read_text_file(const std::filesystem::path& path) {
  return decode_text(TRY(read_file(path)), path.string());
}

}  // namespace sibila
