#pragma once

#include <atomic>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "base/result.h"
#include "sibila/session.h"
#include "tools/files/spelling.h"

/// A table's rows from and to CSV and JSON Lines, in memory that does not grow with the file.
/// What an option leaves open is taken from the file.
namespace sibila::tools::files {

enum class FileFormat { kCsv, kJsonLines };

/// How CSV marks what is special in a field.
enum class Dialect {
  kStandard,     ///< RFC 4180.
  kCqlsh,        ///< As COPY TO writes it, with backslashes. It is only read.
  kSpreadsheet,  ///< RFC 4180, with an apostrophe before what a spreadsheet would run or round.
};

/// As a user gives it: one character that is no quote, or a word for the tab.
std::optional<char> parse_delimiter(std::string_view text);

struct Transfer {
  std::string table;  ///< An export takes a SELECT too.
  std::string path;   ///< "-" for standard input or output.
  std::optional<FileFormat> format;
  std::vector<std::string> columns;
  std::optional<bool> has_header;
  std::optional<char> delimiter;
  std::optional<Dialect> dialect;
  std::string null_text;
  Spelling spelling;
  std::optional<Consistency> consistency;
  /// Once it is set, the transfer tidies up and fails.
  const std::atomic<bool>* interruption = nullptr;

  bool is_interrupted() const { return interruption != nullptr && *interruption; }
  /// The option, or else what the file's name says.
  std::optional<FileFormat> stated_format() const;
};

struct Import : Transfer {
  std::string encoding;
  std::uint64_t skipped_lines = 0;
  bool ignores_unknown = false;
  bool skips_nulls = false;
  std::string rejects_path;
  std::optional<std::uint64_t> max_rejects;
};

struct Export : Transfer {
  /// Whether text that a spreadsheet would run is left as it is.
  bool is_raw = false;
};

/// Fails if any row was rejected, after it has written the others. `notes` gets what was taken from the file.
Result<> import_rows(Session& session, const Import& job, std::ostream& out, std::ostream& notes);
/// Gives the number of rows. `notes` gets where the file differs from the table.
Result<std::uint64_t> export_rows(Session& session, const Export& job, std::ostream& notes);

}  // namespace sibila::tools::files
