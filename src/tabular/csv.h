#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "tabular/input.h"

/// The syntax of CSV. libcsv knows no backslashes, and does not say which fields had quotes.
namespace sibila::tabular {

struct CsvSyntax {
  char delimiter = ',';
  /// For a dialect with escapes. At a backslash, it appends what the escape means, which is no longer than
  /// the escape, and gives the escape's size; or 0 if there is none.
  std::size_t (*take_escape)(std::string_view text, std::string& out) = nullptr;
};

enum class CsvFault { kNone, kOpenQuote, kStrayQuote, kUnknownEscape, kTooManyFields };

/// Null for kNone.
const char* describe(CsvFault fault);

/// Its views last until the next read, or until the input's window grows.
class CsvRecord {
 public:
  struct Field {
    std::string_view text;
    bool is_quoted = false;
  };

  /// False at the end. A record with a fault is only its first line, so that a stray quote costs no other.
  Result<bool> read(TextInput& input, CsvSyntax syntax);
  /// The first record of some lines in memory. With a fault, its fields and `raw` mean nothing.
  void parse(std::string_view lines, CsvSyntax syntax);

  bool is_blank() const;
  /// The number of fields, less the empty ones at the end.
  std::size_t extent() const;

  std::uint64_t line = 0;
  /// As the file has it, without the line end.
  std::string_view raw;
  std::vector<Field> fields;
  /// Only the last record of a file may lack one, as it does if the file was cut short.
  bool has_line_end = true;
  /// Whether that is CRLF, or CR alone.
  bool ends_with_cr = false;
  CsvFault fault = CsvFault::kNone;

 private:
  std::size_t split(std::string_view text, CsvSyntax syntax);
  void unescape(CsvSyntax syntax);

  std::string unescaped_;
};

}  // namespace sibila::tabular
