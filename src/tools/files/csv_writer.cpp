#include "tools/files/csv_writer.h"

#include <algorithm>

#include "base/text.h"
#include "tools/files/csv.h"
#include "tools/files/values.h"

namespace sibila::tools::files {

CsvWriter::CsvWriter(const Export& job, std::size_t width)
    : job_(job),
      width_(width),
      delimiter_(job.delimiter.value_or(to_lower(job.path).ends_with(".tsv") ? '\t' : ',')),
      is_for_spreadsheet_(job.dialect == Dialect::kSpreadsheet),
      guard_(!job.is_raw && !is_for_spreadsheet_, delimiter_) {}

std::string CsvWriter::start(std::span<const std::string> names) {
  // Without the mark, Excel does not take a file for UTF-8.
  std::string out = is_for_spreadsheet_ ? "\uFEFF" : "";
  if (job_.has_header == false) return out;
  for (std::size_t i = 0; i < width_; ++i) {
    text_ = is_for_spreadsheet_ ? guard_cell(names[i]) : names[i];
    const bool is_guarded = guard_.apply(text_);
    append_csv_field(out, text_, delimiter_, is_guarded);
    end_field(out, i);
  }
  return out;
}

void CsvWriter::append_row(std::string& out, const session::Answer& page, std::size_t row) {
  for (std::size_t i = 0; i < width_; ++i) {
    const protocol::ColumnSpec& column = page.columns()[i];
    if (const std::optional<BytesView> value = page.cell(row, i)) {
      spell(*column.type, *value);
      const bool is_guarded = may_hold_text(*column.type) && guard_.apply(text_);
      // Bare, these would be read as a null, a blank line or the header.
      const bool is_ambiguous = text_.empty() || text_ == job_.null_text || text_ == column.name;
      append_csv_field(out, text_, delimiter_, is_guarded || is_ambiguous);
    } else {
      out += job_.null_text;
    }
    end_field(out, i);
  }
}

void CsvWriter::spell(const types::Type& type, BytesView value) {
  text_.clear();
  append_as_text(text_, type, value);
  const bool is_number = is_numeric(type) && !text_.empty() && is_digit(text_.back());
  if (is_number && job_.spelling.decimal_mark == ',') std::ranges::replace(text_, '.', ',');
  const bool is_floating = type.kind == types::TypeKind::kFloat || type.kind == types::TypeKind::kDouble;
  if (is_for_spreadsheet_ && (!is_number || (!is_floating && is_long_number(text_))))
    text_ = guard_cell(text_);
}

void CsvWriter::end_field(std::string& out, std::size_t column) const {
  if (column + 1 < width_) {
    out += delimiter_;
  } else {
    out += is_for_spreadsheet_ ? "\r\n" : "\n";
  }
}

}  // namespace sibila::tools::files
