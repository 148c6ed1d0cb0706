#include "init_scripts.h"

#include <algorithm>
#include <iostream>
#include <sstream>

#include "base/file.h"
#include "base/log.h"
#include "base/text.h"
#include "base/text_file.h"
#include "tools/output_file.h"
#include "tools/shell/shell.h"

namespace sibila::app {
namespace {

/// In a data folder. It has a line for each script that has run, or none if release 0.1.0 ran them.
constexpr const char* kRecordFile = "INITIALISED";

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

Result<InitScript> read_script(const std::filesystem::path& file) {
  return InitScript{file, TRY(to_utf8(TRY(read_file(file)), file.string())), file.filename()};
}

Result<std::vector<std::string>> read_record(const std::filesystem::path& record) {
  std::vector<std::string> names;
  std::istringstream lines(TRY(read_file(record)));
  for (std::string line; std::getline(lines, line);) names.push_back(line);
  return names;
}

Result<> write_record(const std::filesystem::path& record, std::span<const std::string> names) {
  tools::OutputFile file = TRY(tools::OutputFile::create(record));
  for (const std::string& name : names) TRY(file.write(name + '\n'));
  return file.finish();
}

std::vector<InitScript> new_migrations(std::span<const InitScript> scripts,
                                       std::span<const std::string> done) {
  const auto has_run = [&](const InitScript& script) { return std::ranges::count(done, script.name) > 0; };
  const auto is_given = [&](const std::string& name) {
    return std::ranges::count(scripts, name, &InitScript::name) > 0;
  };
  const bool continues_record =
      std::ranges::all_of(done, is_given) && std::ranges::any_of(scripts, [&](const InitScript& script) {
        return script.is_migration && has_run(script);
      });
  std::vector<InitScript> due;
  for (const InitScript& script : scripts) {
    if (has_run(script)) continue;
    if (script.is_migration && continues_record) {
      due.push_back(script);
    } else if (!done.empty()) {
      log::warning("{} is not run, since other scripts have initialised this data folder", script.path);
    }
  }
  return due;
}

}  // namespace

Result<std::vector<InitScript>> read_init_scripts(std::span<const std::string> paths) {
  std::vector<InitScript> scripts;
  for (const std::string& path : paths) {
    std::error_code unreadable;  // Reading it says why.
    if (!std::filesystem::is_directory(path, unreadable)) {
      scripts.push_back(TRY(read_script(path)));
      continue;
    }
    const std::filesystem::path folder_name = std::filesystem::canonical(path, unreadable).filename();
    for (const std::filesystem::path& file : TRY(migrations_in(path))) {
      InitScript& migration = scripts.emplace_back(TRY(read_script(file)));
      migration.name = folder_name / migration.name;
      migration.is_migration = true;
    }
  }
  return scripts;
}

Result<> run_init_scripts(Session& session, std::span<const InitScript> scripts) {
  tools::Shell shell(session, tools::Format::kTable, std::cerr, std::cerr);
  for (const InitScript& script : scripts) TRY(shell.run_script(script.text, script.path));
  return {};
}

Result<> run_due_scripts(std::span<const InitScript> scripts, const std::filesystem::path& data_folder,
                         const std::function<Result<>(std::span<const InitScript>)>& run) {
  const std::filesystem::path record = data_folder / kRecordFile;
  std::vector<std::string> done;
  std::vector<InitScript> due(scripts.begin(), scripts.end());
  if (std::filesystem::exists(record)) {
    done = TRY(read_record(record));
    due = new_migrations(scripts, done);
  }
  if (due.empty()) return {};
  TRY(run(due));
  for (const InitScript& script : due) done.push_back(script.name);
  return write_record(record, done);
}

}  // namespace sibila::app
