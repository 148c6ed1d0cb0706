#include <algorithm>

#include "base/plural.h"
#include "base/text.h"
#include "cql/lexer.h"
#include "session/access.h"
#include "tools/files/csv_writer.h"
#include "tools/files/files.h"
#include "tools/files/table.h"
#include "tools/files/values.h"
#include "tools/output_file.h"
#include "tools/paged_scan.h"
#include "tools/progress.h"
#include "tools/retry.h"
#include "types/json.h"

namespace sibila::tools::files {
namespace {

/// Endings of names that promise something other than text in rows.
constexpr auto kOtherFormats = std::to_array<std::string_view>(
    {".7z",     ".arrow",   ".avro", ".backup", ".br",  ".bson",   ".bz2",     ".cql", ".db",      ".dbf",
     ".duckdb", ".feather", ".gz",   ".h5",     ".htm", ".html",   ".lz4",     ".md",  ".numbers", ".ods",
     ".orc",    ".parquet", ".pdf",  ".pq",     ".sql", ".sqlite", ".sqlite3", ".tar", ".tgz",     ".xls",
     ".xlsb",   ".xlsm",    ".xlsx", ".xml",    ".xz",  ".yaml",   ".yml",     ".zip", ".zst"});

Result<> check_name_fits(const Export& job) {
  const std::string ending = to_lower(std::filesystem::path(job.path).extension().string());
  if (job.format || std::ranges::count(kOtherFormats, ending) == 0) return {};
  return invalid(
      "An export is CSV or JSON Lines, and cannot be a {} file. Name it .csv or .jsonl and convert that, or "
      "give - and pipe it",
      ending);
}

void append_json_line(std::string& out, const session::Answer& page, std::size_t row, std::size_t width) {
  const std::span<const protocol::ColumnSpec> columns = page.columns();
  for (std::size_t i = 0; i < width; ++i) {
    types::append_json_string(out += i == 0 ? "{" : ", ", columns[i].name);
    append_as_json(out += ": ", *columns[i].type, page.cell(row, i));
  }
  out += "}\n";
}

/// The columns, and after them the TTLs of those that can have one.
Result<Prepared> prepare_scan(Session& session, const Table& table, std::span<const std::size_t> columns,
                              const Export& job) {
  const auto prepare = [&](bool asks_of_elements) {
    std::string selected = table.names_of(columns);
    for (const std::size_t& i : columns) {
      const Table::Column& column = table.columns()[i];
      const bool has_elements = column.type->is_collection() || column.type->kind == types::TypeKind::kUser;
      if (column.is_key() || table.has_counters() || (has_elements && !asks_of_elements)) continue;
      selected += fmt::format(", ttl({})", table.names_of({&i, 1}));
    }
    return session.prepare(fmt::format("SELECT {} FROM {}", selected, table.name()),
                           {.consistency = job.consistency});
  };
  Result<Prepared> select = prepare(true);
  // Cassandra before 5.0 does not tell the TTLs of a collection's elements.
  if (!select && select.error().code == ErrorCode::kInvalid) return prepare(false);
  return select;
}

/// Whether any of the TTLs that follow the row's `width` values is set.
bool expires(const session::Answer& page, std::size_t row, std::size_t width) {
  for (std::size_t i = width; i < page.columns().size(); ++i) {
    const std::optional<BytesView> ttl = page.cell(row, i);
    if (!ttl) continue;
    if (page.columns()[i].type->is_native()) return true;
    // A list with an entry for each element, which is a null and so has no bytes if that has no TTL.
    ByteReader list(*ttl);
    const std::size_t entries = list.take_big_endian<std::uint32_t>();
    if (ttl->size() > sizeof(std::int32_t) * (1 + entries)) return true;
  }
  return false;
}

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

struct Selection {
  Prepared select;
  /// Those that are written. Any after them are TTLs.
  std::vector<std::pair<std::string, types::TypePtr>> columns;
};

Result<Selection> prepare_table(Session& session, const Export& job) {
  const Table table = TRY(Table::describe(session, job.table));
  const std::vector<std::size_t> chosen = TRY(chosen_columns(table, job));
  Selection selection{TRY(prepare_scan(session, table, chosen, job))};
  for (const std::size_t i : chosen)
    selection.columns.emplace_back(table.columns()[i].name, table.columns()[i].type);
  return selection;
}

Result<Selection> prepare_query(Session& session, const Export& job) {
  if (!job.columns.empty()) return invalid("--columns is for a table. A query names its own");
  Selection selection{TRY(session.prepare(job.table, {.consistency = job.consistency}))};
  const protocol::Prepared description = session::Access::description(selection.select);
  for (const protocol::ColumnSpec& column : description.columns->specs)
    selection.columns.emplace_back(column.name, column.type);
  return selection;
}

}  // namespace

Result<std::uint64_t> export_rows(Session& session, const Export& job, std::ostream& notes) {
  TRY(check_name_fits(job));
  const bool is_json = job.stated_format() == FileFormat::kJsonLines;
  if (is_json &&
      (job.delimiter || job.dialect || job.has_header || job.spelling.decimal_mark || !job.null_text.empty()))
    return invalid("--delimiter, --spreadsheet, --no-header, --decimal and --null are for CSV");
  if (job.null_text.find_first_of(std::string("\"\r\n\t") + job.delimiter.value_or(',')) != std::string::npos)
    return invalid("--null cannot hold the delimiter, a quote, a tab or a line end");
  const bool is_query = cql::Lexer(job.table).next().is(cql::Keyword::kSelect) && job.table.contains(' ');
  const auto [select, columns] = TRY(is_query ? prepare_query(session, job) : prepare_table(session, job));
  std::vector<std::string> names;
  for (const auto& [name, type] : columns) {
    if (!job.null_text.empty() && could_be_null_text(*type, job))
      return invalid("{} could be a value in {}. Give --null another text", excerpt(job.null_text), name);
    names.push_back(name);
  }
  OutputFile file = TRY(OutputFile::create(job.path));
  CsvWriter csv(job, columns.size());
  if (!is_json) TRY(file.write(csv.start(names)));
  Progress progress("Exporting");
  std::uint64_t count = 0;
  std::uint64_t expiring = 0;
  std::string text;
  for (PagedScan scan(session, select.bind()); !scan.is_done();) {
    const Rows rows = TRY(with_retries([&] { return scan.next(); }));
    if (job.is_interrupted()) return invalid("Interrupted");
    const session::Answer& page = session::Access::answer(rows);
    text.clear();
    for (std::size_t row = 0; row < rows.size(); ++row) {
      is_json ? append_json_line(text, page, row, columns.size()) : csv.append_row(text, page, row);
      expiring += expires(page, row, columns.size()) ? 1 : 0;
    }
    if (job.path == "-") progress.wipe();
    TRY(file.write(text));
    count += rows.size();
    progress.advance(rows.size());
  }
  TRY(file.finish());
  progress.wipe();
  notes << csv.guard().report();
  if (expiring > 0) {
    notes << fmt::format(
        "The file has no TTLs, and so does not say that {} will expire. "
        "`sibila copy` and `sibila backup` keep them.\n",
        count_of(expiring, "row"));
  }
  return count;
}

}  // namespace sibila::tools::files
