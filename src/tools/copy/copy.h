#pragma once

#include <filesystem>
#include <ostream>

#include "base/result.h"
#include "sibila/session.h"

/// A keyspace's schema and cells from one database to another, by plain CQL, so that either may be Cassandra.
namespace sibila::tools::copy {

/// Each table is cut into this many ranges of tokens, which are the units of work.
inline constexpr std::size_t kRangesInTable = 64;

struct Side {
  Session& session;
  std::string keyspace;
  /// If empty, the session's.
  std::optional<Consistency> consistency;
  /// How long a request may take, and so how long one of unknown fate may still take effect.
  std::chrono::milliseconds timeout;
};

struct Settings {
  /// All of them, if empty.
  std::vector<std::string> tables;
  /// A number of copies or a CQL map, for a keyspace that has to be created. If empty, the source's.
  std::string replication;
  std::size_t jobs = 8;
  std::filesystem::path state_file;
  /// For servers before Cassandra 5.0, which do not tell the write times and TTLs of elements.
  bool guesses_element_times = false;
  /// Spares the reads that find when a row with only a key expires.
  bool guesses_key_ttls = false;
  std::int32_t ttl_tolerance_seconds = 30;
};

/// Creates what `to` lacks, and copies what the state file does not have as done. It may always be run again.
Result<> copy_keyspace(const Side& from, const Side& to, const Settings& settings, std::ostream& out);

/// Writes nothing. Prints the first differences, and fails if there is any.
Result<> verify_keyspace(const Side& from, const Side& to, const Settings& settings, std::ostream& out);

}  // namespace sibila::tools::copy
