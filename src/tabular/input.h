#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <unicode/ucnv.h>

#include "base/result.h"

namespace sibila::tabular {

/// A row of a file is at most this long, once it is UTF-8.
inline constexpr std::size_t kLongestRow = std::size_t{64} << 20;
/// How far ahead a reader looks to learn how the file is written.
inline constexpr std::size_t kSampleSize = std::size_t{1} << 20;

constexpr bool ends_line(char c) {
  return c == '\n' || c == '\r';
}

/// A window that moves over a file, as UTF-8. The encoding is what a byte order mark says, or else the one
/// that is given, or else detected. UTF-8 passes unchecked, so that a reader can reject a row and keep its
/// bytes.
class TextInput {
 public:
  /// "-" is standard input. The window starts as a sample.
  static Result<TextInput> open(const std::string& path, const std::string& encoding);

  /// Of a file that is in memory, so that the window is all of it. What cannot be decoded becomes U+FFFD.
  static Result<TextInput> of_bytes(std::string_view bytes, std::string name, const std::string& encoding);

  /// The whole lines of the window, to be read ahead as a file of their own.
  TextInput sample() const;

  /// Valid until the window grows.
  std::string_view window() const { return std::string_view(text_).substr(start_); }
  bool is_window_last() const { return is_exhausted_; }
  /// Of the window's first byte, from 1.
  std::uint64_t line() const { return line_; }

  Result<> grow_to(std::size_t size);
  /// For when the window ends inside its first row. Fails if that is too long.
  Result<> grow();
  /// Moves the window past a row, or past several lines, and gives them.
  Result<std::string_view> take(std::size_t size);

  /// The next line with its end; empty after the last.
  Result<std::string_view> take_line();

  const std::string& name() const { return name_; }
  bool has_mark() const { return has_mark_; }
  /// Empty for UTF-8 that nothing names.
  const std::string& encoding() const { return encoding_; }
  std::optional<std::uint64_t> file_size() const { return file_size_; }
  std::uint64_t bytes_read() const { return bytes_read_; }

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  TextInput(std::string name, File file) : name_(std::move(name)), file_(std::move(file)) {}

  /// Gives what follows the byte order mark.
  Result<std::string_view> choose_encoding(std::string_view start, const std::string& given);
  Failure cannot_read() const;
  Result<std::string> read_piece();
  Result<> append(std::string_view bytes);
  Failure too_long() const;

  std::string name_;
  File file_;
  icu::LocalUConverterPointer converter_;
  bool has_mark_ = false;
  std::string encoding_;
  std::optional<std::uint64_t> file_size_;
  std::uint64_t bytes_read_ = 0;
  bool is_exhausted_ = false;
  std::string text_;
  std::size_t start_ = 0;
  std::uint64_t line_ = 1;
};

/// The size of the first line with its LF, CRLF or CR. Nothing if more text might still belong to it.
std::optional<std::size_t> line_size(std::string_view text, bool is_last);

/// Unlike count_line_ends(), it counts a CR that stands alone.
std::uint64_t count_line_breaks(std::string_view text);

}  // namespace sibila::tabular
