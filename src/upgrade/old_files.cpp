#include "upgrade/old_files.h"

#include <algorithm>

#include "base/file.h"
#include "base/text.h"

namespace sibila::upgrade {
namespace {

bool is_log(const std::filesystem::path& file) {
  return file.extension() == ".log";
}

/// Of 000021.log or MANIFEST-000018. One counter numbers all the files of a store.
std::uint64_t number_of(const std::filesystem::path& file) {
  const std::string stem = file.stem();
  return parse_integer<std::uint64_t>(std::string_view(stem).substr(stem.find('-') + 1)).value_or(0);
}

Failure damaged_store(const std::filesystem::path& file, std::string_view damage) {
  return fail(ErrorCode::kIo,
              "{} {}, so the data cannot be opened. Put the file back, restore a backup, or replace the node",
              file.string(), damage);
}

Result<std::filesystem::path> current_manifest(const std::filesystem::path& store) {
  const std::filesystem::path pointer = store / "CURRENT";
  if (std::error_code unreadable; !std::filesystem::exists(pointer, unreadable) && !unreadable)
    return damaged_store(pointer, "is missing");
  std::string name = TRY(read_file(pointer));
  if (!name.starts_with("MANIFEST-") || !name.ends_with('\n')) return damaged_store(pointer, "is damaged");
  name.pop_back();
  return store / name;
}

}  // namespace

Result<OldFiles> OldFiles::list(const std::filesystem::path& store) {
  OldFiles found;
  found.manifest_ = TRY(current_manifest(store));
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(store, error)) found.files_.push_back(entry);
  if (error) return fail(ErrorCode::kIo, "Cannot read {}: {}", store.string(), error.message());
  return found;
}

Result<> OldFiles::check_has_log() const {
  if (std::ranges::any_of(files_, is_log)) return {};
  return damaged_log(manifest_.parent_path() / "*.log", "is missing");
}

// A flush wrote a table file, added that to the manifest, and only then deleted the log. So a crash may leave
// a table file that the manifest does not know, but never without the oldest log that the manifest needs.
// Until the first flush that is the log which the opening made, just before it made the manifest.
Result<> OldFiles::check_last_flush(std::uint64_t oldest_needed_log,
                                    const std::set<std::uint64_t>& table_files) const {
  const std::uint64_t needed = std::max(oldest_needed_log, number_of(manifest_));
  const auto is_needed_log = [&](const auto& file) { return is_log(file) && number_of(file) <= needed; };
  if (std::ranges::any_of(files_, is_needed_log)) return {};
  for (const std::filesystem::path& file : files_) {
    if (file.extension() == ".sst" && !table_files.contains(number_of(file))) {
      return damaged_store(manifest_, fmt::format("is cut short: it lacks {}, whose rows are in no log",
                                                  file.filename().string()));
    }
  }
  return {};
}

Timestamp OldFiles::last_written() const {
  Timestamp latest = 0;
  for (const std::filesystem::path& file : files_) {
    std::error_code absent;
    const auto time = std::chrono::file_clock::to_sys(std::filesystem::last_write_time(file, absent));
    if (absent) continue;
    latest = std::max<Timestamp>(
        latest, std::chrono::ceil<std::chrono::microseconds>(time.time_since_epoch()).count());
  }
  return latest;
}

Failure damaged_log(const std::filesystem::path& log, std::string_view damage) {
  return fail(
      ErrorCode::kIo,
      "The log {} {}, and may hold acknowledged writes. Restore a backup, replace the node, or give up "
      "the writes after the damage with `sibila serve --salvage`",
      log.string(), damage);
}

}  // namespace sibila::upgrade
