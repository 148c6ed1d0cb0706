#include <algorithm>

#include "base/text.h"
#include "session/access.h"
#include "tools/files/csv.h"
#include "tools/files/files.h"
#include "tools/files/spreadsheet.h"
#include "tools/files/table.h"
#include "tools/files/values.h"
#include "tools/paged_scan.h"
#include "tools/progress.h"
#include "tools/retry.h"
#include "types/json.h"

namespace sibila::tools::files {
namespace {

void append_json_line(std::string& out, const session::Answer& page, std::size_t row) {
  const std::span<const protocol::ColumnSpec> columns = page.columns();
  for (std::size_t i = 0; i < columns.size(); ++i) {
    types::append_json_string(out += i == 0 ? "{" : ", ", columns[i].name);
    append_as_json(out += ": ", *columns[i].type, page.cell(row, i));
  }
  out += "}\n";
}

class CsvWriter {
 public:
  explicit CsvWriter(const Transfer& job)
      : job_(job),
        delimiter_(job.delimiter.value_or(to_lower(job.path).ends_with(".tsv") ? '\t' : ',')),
        is_guarded_(job.dialect == Dialect::kSpreadsheet) {}

  std::string start(const Table& table, std::span<const std::size_t> columns) const {
    // Without the mark, Excel does not take a file for UTF-8.
    std::string out = is_guarded_ ? "\uFEFF" : "";
    if (job_.has_header == false) return out;
    for (const std::size_t& column : columns) {
      const std::string& name = table.columns()[column].name;
      append_csv_field(out, is_guarded_ ? guard_cell(name) : name, delimiter_);
      end_field(out, &column == &columns.back());
    }
    return out;
  }

  void append_row(std::string& out, const session::Answer& page, std::size_t row) {
    const std::span<const protocol::ColumnSpec> columns = page.columns();
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (const std::optional<BytesView> value = page.cell(row, i)) {
        spell(*columns[i].type, *value);
        // Bare, these would be read as a null, a blank line or the header.
        const bool is_quoted = text_.empty() || text_ == job_.null_text || text_ == columns[i].name;
        append_csv_field(out, text_, delimiter_, is_quoted);
      } else {
        out += job_.null_text;
      }
      end_field(out, i + 1 == columns.size());
    }
  }

 private:
  void spell(const types::Type& type, BytesView value) {
    text_.clear();
    append_as_text(text_, type, value);
    const bool is_number = is_numeric(type) && !text_.empty() && is_digit(text_.back());
    if (is_number && job_.spelling.decimal_mark == ',') std::ranges::replace(text_, '.', ',');
    const bool is_floating = type.kind == types::TypeKind::kFloat || type.kind == types::TypeKind::kDouble;
    if (is_guarded_ && (!is_number || (!is_floating && is_long_number(text_)))) text_ = guard_cell(text_);
  }

  void end_field(std::string& out, bool is_last) const {
    out += !is_last ? std::string_view(&delimiter_, 1) : is_guarded_ ? "\r\n" : "\n";
  }

  const Transfer& job_;
  const char delimiter_;
  const bool is_guarded_;
  std::string text_;
};

Result<std::vector<std::size_t>> chosen_columns(const Table& table, const Transfer& job) {
  if (job.columns.empty()) return table.all();
  std::vector<std::size_t> columns;
  for (const std::string& name : job.columns) {
    columns.push_back(TRY(table.require(name)));
    if (std::ranges::count(columns, columns.back()) > 1)
      return invalid("The column {} comes twice", excerpt(name));
  }
  return columns;
}

/// Only a text has quotes to tell it from a null.
bool could_be_null_text(const types::Type& type, const Transfer& job) {
  if (type.is_native())
    return !is_textual(type) && read_value(type, job.null_text, job.spelling, "").has_value();
  return std::ranges::any_of(type.parts,
                             [&](const types::TypePtr& part) { return could_be_null_text(*part, job); });
}

}  // namespace

Result<std::uint64_t> export_rows(Session& session, const Transfer& job) {
  const bool is_json = job.stated_format() == FileFormat::kJsonLines;
  if (is_json &&
      (job.delimiter || job.dialect || job.has_header || job.spelling.decimal_mark || !job.null_text.empty()))
    return invalid("--delimiter, --spreadsheet, --no-header, --decimal and --null are for CSV");
  if (job.null_text.find_first_of(std::string("\"\r\n\t") + job.delimiter.value_or(',')) != std::string::npos)
    return invalid("--null cannot hold the delimiter, a quote, a tab or a line end");
  const Table table = TRY(Table::describe(session, job.table));
  const std::vector<std::size_t> columns = TRY(chosen_columns(table, job));
  for (const std::size_t i : columns) {
    if (const Table::Column& column = table.columns()[i];
        !job.null_text.empty() && could_be_null_text(*column.type, job))
      return invalid("{} could be a value in {}. Give --null another text", excerpt(job.null_text),
                     column.name);
  }
  const Prepared select =
      TRY(session.prepare(fmt::format("SELECT {} FROM {}", table.names_of(columns), table.name()),
                          {.consistency = job.consistency}));
  OutputFile file = TRY(OutputFile::create(job.path));
  CsvWriter csv(job);
  if (!is_json) TRY(file.write(csv.start(table, columns)));
  Progress progress("Exporting");
  std::uint64_t count = 0;
  std::string text;
  for (PagedScan scan(session, select.bind()); !scan.is_done();) {
    const Rows rows = TRY(with_retries([&] { return scan.next(); }));
    if (job.is_interrupted()) return invalid("Interrupted");
    const session::Answer& page = session::Access::answer(rows);
    text.clear();
    for (std::size_t row = 0; row < rows.size(); ++row)
      is_json ? append_json_line(text, page, row) : csv.append_row(text, page, row);
    if (job.path == "-") progress.wipe();
    TRY(file.write(text));
    count += rows.size();
    progress.advance(rows.size());
  }
  TRY(file.finish());
  return count;
}

}  // namespace sibila::tools::files
