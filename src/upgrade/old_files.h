#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "base/clock.h"
#include "base/result.h"

namespace sibila::upgrade {

/// The files of a store of format 1. Nothing here changes one.
///
/// RocksDB takes a log or a manifest that ends early for one that a power cut tore, and a log that is gone
/// for one that never was. It then opens without what they held. Release 0.1.0 did not record how much of
/// them it had synced, so the checks can notice only that all logs are gone, or that the manifest has lost a
/// flush.
class OldFiles {
 public:
  static Result<OldFiles> list(const std::filesystem::path& store);

  Result<> check_has_log() const;
  /// Fails if the manifest has lost a flush. The arguments are what RocksDB has read from it.
  Result<> check_last_flush(std::uint64_t oldest_needed_log,
                            const std::set<std::uint64_t>& table_files) const;

  Timestamp last_written() const;

 private:
  std::filesystem::path manifest_;
  std::vector<std::filesystem::path> files_;
};

Failure damaged_log(const std::filesystem::path& log, std::string_view damage);

}  // namespace sibila::upgrade
