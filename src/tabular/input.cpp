#include "tabular/input.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include <sys/stat.h>
#include <unicode/unistr.h>
#include <unicode/ustring.h>

#include "base/text_file.h"

namespace sibila::tabular {
namespace {

constexpr std::size_t kPieceSize = 64 << 10;

Result<> check_is_text(std::string_view start, const std::string& name) {
  if (start.starts_with("\x1F\x8B")) return invalid("{} is compressed. Unpack it first, with gunzip", name);
  if (start.starts_with("PK\x03\x04") || start.starts_with("\xD0\xCF\x11\xE0"))
    return invalid("{} is a workbook or an archive. Unpack it, or save its rows as CSV", name);
  return {};
}

bool is_valid_utf8(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, text.data(), static_cast<std::int32_t>(text.size()), &status);
  return status != U_INVALID_CHAR_FOUND;
}

/// Of a file without a byte order mark. Empty for UTF-8, even if some rows are damaged.
std::string guess_encoding(std::string_view sample) {
  if (!sample.contains('\0') && is_valid_utf8(sample.substr(0, sample.find_last_of("\r\n")))) return "";
  const std::string detected = detect_encoding(sample);
  const bool is_mixed = !detected.starts_with("UTF-") && !to_utf8(sample, "");
  return detected == "UTF-8" || is_mixed ? "" : detected;
}

/// Null for UTF-8.
Result<icu::LocalUConverterPointer> open_converter(const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUConverterPointer converter(ucnv_open(encoding.empty() ? "UTF-8" : encoding.c_str(), &status));
  if (U_FAILURE(status))
    return invalid(
        "The encoding {} is not known. Some that --encoding takes: utf-8, utf-16le, latin1, windows-1251",
        encoding);
  if (ucnv_getType(converter.getAlias()) == UCNV_UTF8) return icu::LocalUConverterPointer();
  // What people call Latin-1 has Windows' euro sign and curly quotes in it.
  if (ucnv_getType(converter.getAlias()) == UCNV_LATIN_1) return open_converter("windows-1252");
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  return converter;
}

}  // namespace

Result<TextInput> TextInput::open(const std::string& path, const std::string& encoding) {
  TextInput input = path == "-" ? TextInput("Standard input", File(stdin, [](std::FILE*) { return 0; }))
                                : TextInput(path, File(std::fopen(path.c_str(), "rb"), std::fclose));
  if (!input.file_) return input.cannot_read();
  if (struct stat status{}; ::fstat(::fileno(input.file_.get()), &status) == 0 && S_ISREG(status.st_mode))
    input.file_size_ = status.st_size;
  std::string start;
  while (start.size() < kSampleSize && !input.is_exhausted_) start += TRY(input.read_piece());
  TRY(input.append(TRY(input.choose_encoding(start, encoding))));
  return input;
}

Result<TextInput> TextInput::of_bytes(std::string_view bytes, std::string name, const std::string& encoding) {
  TextInput input(std::move(name), File(nullptr, std::fclose));
  input.is_exhausted_ = true;
  bytes = TRY(input.choose_encoding(bytes, encoding));
  if (input.converter_.isNull() != 0) {
    icu::UnicodeString::fromUTF8(bytes).toUTF8String(input.text_);
    return input;
  }
  UErrorCode status = U_ZERO_ERROR;
  ucnv_setToUCallBack(input.converter_.getAlias(), UCNV_TO_U_CALLBACK_SUBSTITUTE, nullptr, nullptr, nullptr,
                      &status);
  icu::UnicodeString(bytes.data(), static_cast<std::int32_t>(bytes.size()), input.converter_.getAlias(),
                     status)
      .toUTF8String(input.text_);
  return input;
}

Result<std::string_view> TextInput::choose_encoding(std::string_view start, const std::string& given) {
  TRY(check_is_text(start, name_));
  UErrorCode status = U_ZERO_ERROR;
  std::int32_t mark_size = 0;
  const char* marked =
      ucnv_detectUnicodeSignature(start.data(), static_cast<std::int32_t>(start.size()), &mark_size, &status);
  has_mark_ = marked != nullptr && std::string_view(marked) != "UTF-7";
  if (has_mark_) {
    encoding_ = marked;
    start.remove_prefix(mark_size);
  } else {
    encoding_ = given.empty() ? guess_encoding(start) : given;
  }
  converter_ = TRY(open_converter(encoding_));
  return start;
}

Failure TextInput::cannot_read() const {
  return fail(ErrorCode::kIo, "Cannot read {}: {}", name_, std::strerror(errno));
}

TextInput TextInput::sample() const {
  TextInput ahead(name_, File(nullptr, std::fclose));
  ahead.text_ = is_exhausted_ ? window() : window().substr(0, window().find_last_of("\r\n") + 1);
  ahead.has_mark_ = has_mark_;
  ahead.is_exhausted_ = true;
  ahead.line_ = line_;
  return ahead;
}

Result<std::string> TextInput::read_piece() {
  std::string piece(kPieceSize, '\0');
  piece.resize(std::fread(piece.data(), 1, piece.size(), file_.get()));
  if (std::ferror(file_.get()) != 0) return cannot_read();
  bytes_read_ += piece.size();
  is_exhausted_ = piece.size() < kPieceSize;
  return piece;
}

Result<> TextInput::append(std::string_view bytes) {
  if (converter_.isNull() != 0) {
    text_ += bytes;
    return {};
  }
  std::u16string wide(4 * bytes.size() + 16, u'\0');
  char16_t* end = wide.data();
  const char* next = bytes.data();
  UErrorCode status = U_ZERO_ERROR;
  ucnv_toUnicode(converter_.getAlias(), &end, wide.data() + wide.size(), &next, next + bytes.size(), nullptr,
                 static_cast<UBool>(is_exhausted_), &status);
  icu::UnicodeString(wide.data(), static_cast<std::int32_t>(end - wide.data())).toUTF8String(text_);
  if (U_SUCCESS(status)) return {};
  return invalid("{}: line {} is damaged, or has another encoding than the rest or than --encoding says",
                 name_, line_ + count_line_breaks(window()));
}

Result<> TextInput::grow_to(std::size_t size) {
  text_.erase(0, std::exchange(start_, 0));
  while (text_.size() < size && !is_exhausted_) TRY(append(TRY(read_piece())));
  return {};
}

Result<> TextInput::grow() {
  if (window().size() > kLongestRow) return too_long();
  return grow_to(std::min(2 * window().size(), kLongestRow) + 1);
}

Result<std::string_view> TextInput::take(std::size_t size) {
  if (size > kLongestRow) return too_long();
  const std::string_view taken = window().substr(0, size);
  start_ += size;
  line_ += count_line_breaks(taken);
  return taken;
}

Result<std::string_view> TextInput::take_line() {
  while (true) {
    if (const std::optional<std::size_t> size = line_size(window(), is_exhausted_)) return take(*size);
    TRY(grow());
  }
}

Failure TextInput::too_long() const {
  return invalid("{}: the row at line {} is longer than {} MiB, or leaves a quote open", name_, line_,
                 kLongestRow >> 20);
}

std::uint64_t count_line_breaks(std::string_view text) {
  std::uint64_t count = count_line_ends(text);
  for (std::size_t at = text.find('\r'); at != std::string_view::npos; at = text.find('\r', at + 1))
    count += text.substr(at, 2) == "\r\n" ? 0 : 1;
  return count;
}

std::optional<std::size_t> line_size(std::string_view text, bool is_last) {
  const std::size_t end = std::ranges::find_if(text, ends_line) - text.begin();
  const std::string_view ending = text.substr(end, 2);
  if (ending.empty() || ending == "\r") return is_last ? std::optional(text.size()) : std::nullopt;
  return end + (ending == "\r\n" ? 2 : 1);
}

}  // namespace sibila::tabular
