#include <algorithm>

#include "base/plural.h"
#include "base/text.h"
#include "tools/files/csv.h"
#include "tools/files/csv_layout.h"
#include "tools/files/row_reader.h"
#include "tools/files/spreadsheet.h"
#include "tools/files/values.h"

namespace sibila::tools::files {
namespace {

using tabular::CsvFault;
using tabular::CsvRecord;

class CsvReader final : public RowReader {
 public:
  CsvReader(CsvLayout layout, const Table& table, const Import& job, std::ostream& notes)
      : layout_(std::move(layout)), table_(table), job_(job), notes_(notes), dialect_(job.dialect) {
    for (const std::optional<std::size_t> column : layout_.columns) {
      if (column) columns.push_back(*column);
    }
    suggests_commas = layout_.delimiter == ';';
    doubts_first_row = layout_.header.empty() && !job.has_header;
    least_width_ = layout_.columns.size();
    while (least_width_ > 0 && !layout_.columns[least_width_ - 1] && job.columns.empty() &&
           !job.ignores_unknown)
      --least_width_;
  }

  Result<bool> read(TextInput& input, FileRow& row) override {
    do {
      if (!dialect_) TRY(watch_for_backslashes(input));
      if (!TRY(record_.read(input, csv_syntax(layout_.delimiter, dialect_ == Dialect::kCqlsh)))) return false;
      // Files that were joined repeat their header.
    } while (record_.is_blank() || record_.raw == layout_.header);
    row.start(record_.line, record_.raw);
    if (!job_.dialect && input.has_mark() && record_.raw.contains('\'')) TRY(check_is_unguarded(input));
    if (Result<> filled = fill(row); !filled) row.fault = std::move(filled).error();
    return true;
  }

 private:
  /// The dialects agree until the first backslash, which may be anywhere in the file. The lines from there
  /// on decide.
  Result<> watch_for_backslashes(TextInput& input) {
    const std::string_view window = input.window();
    const std::optional<std::size_t> size = tabular::line_size(window, input.is_window_last());
    if (!size) {
      TRY(input.grow());
      return watch_for_backslashes(input);
    }
    if (!window.substr(0, *size).contains('\\')) return {};
    TRY(input.grow_to(tabular::kSampleSize));
    const Backslashes verdict = input.has_mark()
                                    ? Backslashes::kPlain
                                    : judge_backslashes(input.sample().window(), layout_.delimiter);
    if (verdict == Backslashes::kUnclear) {
      return invalid(
          "{}: the backslashes from line {} on could be text, or cqlsh's escapes. Give --dialect standard "
          "or --dialect cqlsh",
          input.name(), input.line());
    }
    dialect_ = verdict == Backslashes::kFromCqlsh ? Dialect::kCqlsh : Dialect::kStandard;
    if (dialect_ == Dialect::kCqlsh)
      notes_ << "Backslashes are read as cqlsh's escapes; --dialect standard would keep them.\n";
    return {};
  }

  Result<> check_is_unguarded(const TextInput& input) const {
    for (const CsvRecord::Field& field : record_.fields) {
      const std::string plain = unguard_cell(field.text);
      if (plain == field.text || guard_cell(plain) != field.text) continue;
      return invalid(
          "{}: line {}: the apostrophe in {} could be there for a spreadsheet. Drop such ones with "
          "--dialect spreadsheet, or keep them with --dialect standard",
          input.name(), record_.line, excerpt(field.text));
    }
    return {};
  }

  Result<> check_syntax() const {
    if (record_.fault == CsvFault::kNone) return {};
    if (record_.fault == CsvFault::kUnknownEscape)
      return invalid(
          "it has a backslash that cqlsh would not write; if that is text, give --dialect standard");
    return invalid("{}{}", describe(record_.fault),
                   record_.fault == CsvFault::kStrayQuote ? R"(; for \", give --dialect cqlsh)" : "");
  }

  /// Some programs leave out a row's last field if it is empty. But without a header a short row may be of
  /// another table, and a lone text may be a remark.
  bool lacks_only_last_field() const {
    if (layout_.header.empty() || record_.fields.size() + 1 != least_width_) return false;
    const std::optional<std::size_t> first = layout_.columns[0];
    return record_.fields.size() > 1 || (first && !is_textual(*table_.columns()[*first].type));
  }

  /// Nothing proves that the missing field is the last one, or that it was empty, so the row deletes nothing.
  Result<> accept_short_row(FileRow& row) {
    if (!record_.has_line_end)
      return invalid("it lacks a field and its line end, so the file may have been cut short");
    if (!std::exchange(has_short_rows_, true)) {
      notes_ << fmt::format(
          "Line {} lacks a field, which is taken to be its last. Such a row deletes no stored value.\n",
          record_.line);
    }
    row.may_delete = false;
    return {};
  }

  /// A file that ends right after a delimiter may have been cut there, so that field is no proof of a null.
  void drop_field_that_may_be_cut() {
    const bool ends_in_a_column = record_.fields.size() == layout_.columns.size() && layout_.columns.back();
    if (record_.has_line_end || !ends_in_a_column || !record_.raw.ends_with(layout_.delimiter)) return;
    if (!job_.null_text.empty() || job_.skips_nulls) return;
    notes_ << fmt::format(
        "Line {} has no line end, and may have been cut, so its empty last field deletes no stored value.\n",
        record_.line);
    record_.fields.pop_back();
  }

  Result<> check_width(FileRow& row) {
    const std::size_t count = record_.fields.size();
    const std::size_t width = layout_.columns.size();
    if (count >= least_width_ && count <= layout_.full_width && record_.extent() <= width) return {};
    if (lacks_only_last_field()) return accept_short_row(row);
    if (layout_.header.empty() && job_.columns.empty()) {
      return needs_option("it has {} for the table's {}; see --columns and --delimiter",
                          count_of(count, "field"), count_of(width, "column"));
    }
    return invalid("it has {}, not {}", count_of(count, "field"), width);
  }

  /// Undoes what an export does by default, unless the file is another kind: an export ends its lines with
  /// LF.
  std::string_view without_formula_guard(std::string_view text, FileRow& row) {
    if (job_.dialect || dialect_ == Dialect::kCqlsh || record_.ends_with_cr) return text;
    std::string plain = FormulaGuard::undo(text, layout_.delimiter);
    if (plain.size() == text.size()) return text;
    if (!std::exchange(has_met_guard_, true))
      notes_ << "An apostrophe before a formula is taken for an export's guard; --dialect standard would "
                "keep it.\n";
    return row.decoded.emplace_back(std::move(plain));
  }

  Result<> fill(FileRow& row) {
    TRY(check_syntax());
    TRY(check_width(row));
    drop_field_that_may_be_cut();
    for (std::size_t i = 0; i < std::min(layout_.columns.size(), record_.fields.size()); ++i) {
      const CsvRecord::Field& field = record_.fields[i];
      std::string_view text = layout_.is_padded && !field.is_quoted ? trim(field.text) : field.text;
      const std::optional<std::size_t> column = layout_.columns[i];
      if (!column) {
        if (job_.ignores_unknown || !job_.columns.empty() || trim(text).empty()) continue;
        return needs_option("field {} has no name in the header; leave it out with --ignore-unknown", i + 1);
      }
      // Only a text needs its quotes to tell it from a null.
      const bool is_null =
          text == job_.null_text && !(field.is_quoted && is_textual(*table_.columns()[*column].type));
      if (job_.dialect == Dialect::kSpreadsheet) text = row.decoded.emplace_back(unguard_cell(text));
      if (field.is_quoted && text.contains('\'')) text = without_formula_guard(text, row);
      row.cells.push_back({*column, is_null ? std::nullopt : std::optional(text)});
    }
    return {};
  }

  const CsvLayout layout_;
  const Table& table_;
  const Import& job_;
  std::ostream& notes_;
  std::optional<Dialect> dialect_;
  /// A row may end before the header's nameless fields.
  std::size_t least_width_ = 0;
  bool has_met_guard_ = false;
  bool has_short_rows_ = false;
  CsvRecord record_;
};

}  // namespace

Result<std::unique_ptr<RowReader>> open_csv(TextInput& input, const Table& table, const Import& job,
                                            std::ostream& notes) {
  return std::make_unique<CsvReader>(TRY(find_layout(input, table, job, notes)), table, job, notes);
}

}  // namespace sibila::tools::files
