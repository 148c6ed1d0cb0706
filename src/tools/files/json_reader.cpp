#include "base/text.h"
#include "tools/files/row_reader.h"
#include "tools/files/scanner.h"
#include "types/floating.h"

namespace sibila::tools::files {
namespace {

class JsonLinesReader final : public RowReader {
 public:
  JsonLinesReader(const Table& table, const Import& job) : table_(table), job_(job) { columns = table.all(); }

  Result<bool> read(TextInput& input, FileRow& row) override {
    do {
      const std::uint64_t line = input.line();
      const std::string_view text = TRY(input.take_line());
      if (text.empty()) return false;
      row.start(line, trim(text));
    } while (row.raw.empty());
    if (Result<> filled = fill(row); !filled) row.fault = std::move(filled).error();
    return true;
  }

 private:
  Result<> fill(FileRow& row) {
    Scanner in(row.raw);
    if (!in.is_at("{")) return in.unexpected("an object of JSON");
    is_seen_.assign(columns.size(), false);
    TRY(in.take_items([&] { return take_member(in, row); }));
    if (!in.at_end()) return in.unexpected("the end of the line");
    return {};
  }

  Result<> take_member(Scanner& in, FileRow& row) {
    if (!in.is_at("\"")) return in.unexpected("a name in double quotes");
    const std::string name = TRY(in.take_string());
    TRY(in.expect(':'));
    FileRow::Cell cell = TRY(take_cell(in, row));
    const std::optional<std::size_t> column = table_.find(name);
    if (!column) {
      if (job_.ignores_unknown) return {};
      return needs_option("{} Leave it out with --ignore-unknown", table_.require(name).error().message);
    }
    if (is_seen_[*column]) return invalid("the column {} comes twice", excerpt(name));
    is_seen_[*column] = true;
    cell.column = *column;
    row.cells.push_back(cell);
    return {};
  }

  Result<FileRow::Cell> take_cell(Scanner& in, FileRow& row) const {
    if (in.is_at("[{")) return FileRow::Cell{.text = TRY(in.take_brackets())};
    if (in.is_at("\"")) {
      const std::string& text = row.decoded.emplace_back(TRY(in.take_string()));
      return !text.empty() && text == job_.null_text ? FileRow::Cell() : FileRow::Cell{.text = text};
    }
    const std::string_view bare = in.take_bare();
    if (bare == "null") return FileRow::Cell();
    // NaN and Infinity are no JSON, but Python writes them.
    if (bare != "true" && bare != "false" && !types::parse_double(bare))
      return invalid("{} is no value of JSON", excerpt(bare));
    return FileRow::Cell{.text = bare, .has_point = true};
  }

  const Table& table_;
  const Import& job_;
  std::vector<bool> is_seen_;
};

}  // namespace

Result<std::unique_ptr<RowReader>> open_json_lines(TextInput& input, const Table& table, const Import& job) {
  if (!job.columns.empty() || job.delimiter || job.dialect || job.has_header)
    return invalid("{} is JSON Lines, and --columns, --delimiter, --dialect and --header are for CSV",
                   input.name());
  const std::string_view start = trim(input.window());
  const bool is_array = start.starts_with('[');
  if (is_array || trim(start.substr(0, *tabular::line_size(start, true))) == "{") {
    return invalid(
        "{} is JSON, but not one object on each line. Pipe it in: jq -c '{}' FILE | sibila import TARGET "
        "TABLE -",
        input.name(), is_array ? ".[]" : ".");
  }
  return std::make_unique<JsonLinesReader>(table, job);
}

}  // namespace sibila::tools::files
