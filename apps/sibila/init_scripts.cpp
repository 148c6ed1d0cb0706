#include "init_scripts.h"

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <sstream>

#include <sys/stat.h>

#include "base/file.h"
#include "base/log.h"
#include "base/text.h"
#include "base/text_file.h"
#include "cql/identifier.h"
#include "store/checksum.h"
#include "tools/output_file.h"
#include "tools/shell/shell.h"

namespace sibila::app {
namespace {

/// Of a name in lower case. Flyway undoes with U2__name.cql, and golang-migrate with 2_name.down.cql.
bool is_migration(const std::filesystem::path& name) {
  const std::string stem = name.stem();
  const bool undoes =
      stem.ends_with(".down") || (stem.starts_with('u') && is_digit(stem[1]) && stem.contains("__"));
  return (name.extension() == ".cql" || name.extension() == ".sql") && !undoes && !stem.starts_with('.');
}

/// The numbers of its version, so that V2 comes before V2.1 and V10, and then the name. Those without a
/// version, as Flyway's R__name.cql, come last.
auto rank_of(const std::filesystem::path& path) {
  const std::string name = to_lower(path.filename().string());
  const std::string_view version = std::string_view(name).substr(0, name.find("__"));
  std::vector<std::pair<std::size_t, std::string>> numbers;
  for (auto at = std::ranges::find_if(version, is_digit); at != version.end() && is_digit(*at);) {
    const auto end = std::find_if_not(at, version.end(), is_digit);
    const std::string digits(std::find_if(at, end, [](char digit) { return digit != '0'; }), end);
    numbers.emplace_back(digits.size(), digits);
    at = end == version.end() ? end : end + 1;
  }
  return std::tuple(numbers.empty(), numbers, name);
}

Result<std::vector<std::filesystem::path>> migrations_in(const std::string& folder) {
  std::vector<std::filesystem::path> files;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (is_migration(to_lower(entry.path().filename().string()))) files.push_back(entry.path());
  }
  if (error) return fail(ErrorCode::kIo, "Cannot list {}: {}", folder, error.message());
  if (files.empty()) return invalid("{} has no .cql or .sql file", folder);
  std::ranges::sort(files, {}, rank_of);
  return files;
}

/// A line of a data folder's file INITIALISED. Release 0.1.0 leaves that file empty.
struct Done {
  std::uint64_t checksum = 0;
  /// The one in use when the script ended, which the next may count on.
  std::string keyspace;
  std::string name;
};

Result<std::vector<Done>> read_record(const std::filesystem::path& record) {
  std::vector<Done> all;
  std::istringstream lines(TRY(read_file(record)));
  for (Done done; lines >> done.checksum >> std::quoted(done.keyspace) >> std::quoted(done.name);)
    all.push_back(done);
  if (!lines.eof()) return fail(ErrorCode::kIo, "{} is damaged", record.string());
  return all;
}

Result<> write_record(const std::filesystem::path& record, std::span<const Done> all) {
  std::ostringstream lines;
  for (const Done& done : all)
    lines << done.checksum << ' ' << std::quoted(done.keyspace) << ' ' << std::quoted(done.name) << '\n';
  // A checksum would let others test their guesses at a password in the script.
  tools::OutputFile file = TRY(tools::OutputFile::create(record, S_IRUSR | S_IWUSR));
  TRY(file.write(lines.view()));
  return file.finish();
}

Result<std::vector<InitScript>> scripts_due(std::span<const InitScript> scripts,
                                            std::vector<Done> unmatched) {
  std::vector<InitScript> due;
  if (unmatched.empty()) return due;
  for (const InitScript& script : scripts) {
    const auto done = std::ranges::find(unmatched, store::checksum(script.text), &Done::checksum);
    if (done == unmatched.end()) {
      due.push_back(script);
    } else {
      unmatched.erase(done);
    }
  }
  if (due.empty() || unmatched.empty()) return due;
  if (scripts.size() > 1) {
    return invalid(
        "{} has run on this data folder, and has since been edited or left out, so {} cannot be run. Give it "
        "as it was, and put changes in a new script",
        unmatched.front().name, due.back().path);
  }
  log::warning("{} is not run, since another text has initialised this data folder", due.front().path);
  return std::vector<InitScript>();
}

}  // namespace

Result<std::vector<InitScript>> read_init_scripts(std::span<const std::string> paths) {
  std::vector<InitScript> scripts;
  for (const std::string& path : paths) {
    std::error_code unreadable;  // Reading it says why.
    const bool is_folder = std::filesystem::is_directory(path, unreadable);
    for (const std::filesystem::path& file :
         is_folder ? TRY(migrations_in(path)) : std::vector<std::filesystem::path>{path})
      scripts.push_back({file, TRY(to_utf8(TRY(read_file(file)), file.string()))});
  }
  return scripts;
}

Result<> run_init_scripts(std::span<const InitScript> scripts, const InitTarget& target) {
  if (scripts.empty()) return {};
  const std::filesystem::path record = target.data_folder.value_or("") / "INITIALISED";
  std::vector<Done> done;
  std::vector<InitScript> due(scripts.begin(), scripts.end());
  if (target.data_folder && std::filesystem::exists(record)) {
    done = TRY(read_record(record));
    due = TRY(scripts_due(scripts, done));
    if (due.empty()) return {};
  }

  Session session = TRY(target.connect());
  // It may have been dropped since. A script that needs it then says so.
  if (!done.empty() && !done.back().keyspace.empty())
    std::ignore = session.execute("USE " + cql::quote_if_needed(done.back().keyspace));
  tools::Shell shell(session, tools::Format::kTable, std::cerr, std::cerr);
  for (const InitScript& script : due) {
    TRY(shell.run_script(script.text, script.path));
    done.push_back(
        {store::checksum(script.text), session.keyspace(), std::filesystem::path(script.path).filename()});
  }
  if (!target.data_folder) return {};
  TRY(target.sync());
  return write_record(record, done);
}

}  // namespace sibila::app
