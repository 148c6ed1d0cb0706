#include <filesystem>

#include "base/plural.h"
#include "base/text.h"
#include "tools/files/files.h"
#include "tools/files/loader.h"
#include "tools/files/scanner.h"
#include "tools/progress.h"

namespace sibila::tools::files {
namespace {

/// If this many rows fail before one is written, the fault is the file's.
constexpr std::uint64_t kMostRejectsAtStart = 1000;

Result<std::unique_ptr<RowReader>> open_reader(TextInput& input, const Table& table, const Import& job,
                                               std::ostream& notes) {
  for (std::uint64_t i = 0; i < job.skipped_lines && !TRY(input.take_line()).empty(); ++i) {
  }
  TRY(input.grow_to(tabular::kSampleSize));
  Scanner start(input.window());
  start.take('[');
  const bool looks_like_json = start.take('{') && start.is_at("\"");
  const FileFormat format =
      job.stated_format().value_or(looks_like_json ? FileFormat::kJsonLines : FileFormat::kCsv);
  return format == FileFormat::kCsv ? open_csv(input, table, job, notes) : open_json_lines(input, table, job);
}

Result<std::string> rejects_path_of(const Import& job) {
  if (job.rejects_path.empty()) {
    std::error_code ignored;
    const bool is_file = job.path != "-" && !job.path.starts_with("/dev/") &&
                         std::filesystem::is_regular_file(job.path, ignored);
    return is_file ? job.path + ".rejects.csv" : "rejects.csv";
  }
  if (std::error_code ignored; std::filesystem::equivalent(job.path, job.rejects_path, ignored))
    return invalid("The rejected rows would replace {}. Give --rejects another file", job.path);
  return job.rejects_path;
}

/// One file on its way into a table.
struct Importer {
  const Import& job;
  TextInput& input;
  RowReader& reader;
  const RowEncoder& encoder;
  Statements& statements;
  Rejects& rejects;
  Loader& loader;
  std::vector<Setting> settings;

  Result<RowWrite> write_of(const FileRow& row) {
    TRY(encoder.encode(row, settings));
    return statements.write_of(settings);
  }

  Result<> check_some_row_is_good() {
    if (loader.written() == 0) TRY(loader.drain());
    if (loader.written() > 0) return {};
    return invalid("Stopped, since the first {} rows were all rejected; --max-rejects sets another limit",
                   rejects.count());
  }

  Result<> run() {
    constexpr std::uint64_t kRowsInStep = 256;
    Progress progress("Importing", input.file_size());
    std::uint64_t bytes_shown = 0;
    FileRow row;
    for (std::uint64_t count = 1; TRY(reader.read(input, row)); ++count) {
      if (job.is_interrupted()) return invalid("Interrupted before line {}", row.line);
      Result<RowWrite> write = write_of(row);
      TRY(write ? loader.add(row, *std::move(write)) : rejects.add(row.line, write.error().message, row.raw));
      if (rejects.count() > job.max_rejects.value_or(rejects.count()))
        return invalid("Stopped after line {}, for --max-rejects", row.line);
      if (!job.max_rejects && rejects.count() >= kMostRejectsAtStart) TRY(check_some_row_is_good());
      if (count % kRowsInStep == 0)
        progress.advance(kRowsInStep, input.bytes_read() - std::exchange(bytes_shown, input.bytes_read()));
    }
    return {};
  }
};

}  // namespace

std::optional<char> parse_delimiter(std::string_view text) {
  if (text == "tab" || text == "\\t") return '\t';
  if (text.size() != 1 || std::string_view("\"'\\\r\n").contains(text[0])) return std::nullopt;
  return text[0];
}

std::optional<FileFormat> Transfer::stated_format() const {
  if (format) return format;
  const std::string ending = to_lower(std::filesystem::path(path).extension().string());
  if (ending == ".jsonl" || ending == ".ndjson" || ending == ".json") return FileFormat::kJsonLines;
  return ending == ".csv" || ending == ".tsv" ? std::optional(FileFormat::kCsv) : std::nullopt;
}

Result<> import_rows(Session& session, const Import& job, std::ostream& out, std::ostream& notes) {
  const Table table = TRY(Table::describe(session, job.table));
  Rejects rejects(TRY(rejects_path_of(job)));
  TextInput input = TRY(TextInput::open(job.path, job.encoding));
  if (job.encoding.empty() && !input.has_mark() && !input.encoding().empty())
    notes << fmt::format("The file is read as {}; --encoding names another.\n", input.encoding());
  const std::unique_ptr<RowReader> reader = TRY(open_reader(input, table, job, notes));
  Statements statements = TRY(Statements::prepare(session, table, reader->columns));
  const RowEncoder encoder = TRY(RowEncoder::learn(input, *reader, table, job, notes));
  if (reader->doubts_first_row && !input.window().empty())
    notes << fmt::format("No header was found, so the first line is a row of {}; --header would pass it.\n",
                         table.names_of(reader->columns));

  Loader loader(session, table, job.consistency, rejects);
  const Result<> read = Importer{job, input, *reader, encoder, statements, rejects, loader}.run();
  const Result<> drained = loader.drain();
  const Result<> kept = rejects.finish();
  out << fmt::format("Imported {} into {}.\n", count_of(loader.written(), "row"), table.name());

  std::vector<std::string> troubles;
  if (!read || !drained) {
    troubles.push_back((read ? drained : read).error().message);
    if (table.has_counters())
      troubles.emplace_back("Counters are added to, so a second run would count some rows twice");
  }
  if (!kept || rejects.count() > 0) troubles.push_back(kept ? rejects.summary() : kept.error().message);
  if (troubles.empty()) return {};
  return invalid("{}", join(troubles, "\n"));
}

}  // namespace sibila::tools::files
