#include "tools/files/rejects.h"

#include "base/plural.h"
#include "tools/files/csv.h"
#include "tools/files/spreadsheet.h"

namespace sibila::tools::files {

Result<> Rejects::add(std::uint64_t line, std::string_view reason, std::string_view row) {
  if (!file_) {
    // Nobody asked for this copy of the rows, and their own file may be private.
    Result<OutputFile> created = OutputFile::create(path_, 0600);
    if (!created)
      return invalid("{}. Name a place for rejected rows with --rejects", created.error().message);
    TRY(file_.emplace(*std::move(created)).write("line,reason,row\n"));
  }
  if (count_++ == 0 || line < first_line_) {
    first_line_ = line;
    first_reason_ = reason;
  }
  // The row stays as it was, to be mended, unless it would start a formula.
  const std::string guard = guard_cell(row.substr(0, 8)).starts_with('\'') ? "'" : "";
  std::string text = std::to_string(line);
  append_csv_field(text += ',', guard_cell(reason), ',');
  append_csv_field(text += ',', guard + std::string(row), ',', true);
  return file_->write(text += '\n');
}

std::string Rejects::summary() const {
  return fmt::format("{} rejected, and kept in {}. Line {}: {}", count_of(count_, "row"), path_, first_line_,
                     first_reason_);
}

}  // namespace sibila::tools::files
