#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "tools/files/input.h"

/// The syntax of CSV. libcsv knows no backslashes, and copies every field.
namespace sibila::tools::files {

struct CsvSyntax {
  char delimiter = ',';
  /// As cqlsh's COPY TO writes them.
  bool has_backslashes = false;
};

/// Its views last until the next read, or until the input's window grows.
class CsvRecord {
 public:
  struct Field {
    std::string_view text;
    bool is_quoted = false;
  };

  /// False at the end. A record with a fault is only its first line, so that a stray quote costs no other.
  Result<bool> read(TextInput& input, CsvSyntax syntax);

  bool is_blank() const;
  /// The number of fields, less the empty ones at the end.
  std::size_t extent() const;

  std::uint64_t line = 0;
  /// As the file has it, without the line end.
  std::string_view raw;
  std::vector<Field> fields;
  const char* fault = nullptr;

 private:
  std::size_t split(std::string_view text, CsvSyntax syntax);
  void unescape(CsvSyntax syntax);

  std::string unescaped_;
};

/// What the backslashes in these whole lines say of their writer.
enum class Backslashes { kPlain, kFromCqlsh, kUnclear };
Backslashes judge_backslashes(std::string_view lines, char delimiter);

/// In quotes if `is_quoted`, or if it would not read back the same without.
void append_csv_field(std::string& out, std::string_view text, char delimiter, bool is_quoted = false);

}  // namespace sibila::tools::files
