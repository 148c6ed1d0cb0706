#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"
#include "check/finding.h"
#include "sibila/session.h"

/// Examines a live database, Sibila or Cassandra. It only reads.
namespace sibila::tools::doctor {

struct Settings {
  /// The ceiling of a partition.
  std::int64_t max_rows = 100'000;
  std::int64_t max_bytes = 100'000'000;
  double max_rate = 1000;  ///< Requests a second to one partition.
  std::size_t top = 5;
  std::int64_t sample_rows = 5'000'000;  ///< Of each table; 0 for all.
  std::string table;                     ///< NAME or KEYSPACE.NAME; empty for all.
};

struct LargePartition {
  std::string table;
  std::string key;  ///< As a WHERE clause.
  std::int64_t rows = 0;
  std::int64_t bytes = 0;
  bool is_whole = true;  ///< If not, the reading ended inside it.
  double of_ceiling = 0;
};

struct HotPartition {
  std::string table;
  std::string key;
  double reads_per_second = 0;
  double writes_per_second = 0;

  double rate() const { return reads_per_second + writes_per_second; }
};

struct CostlyStatement {
  std::string statement;
  std::string access;
  std::int64_t executions = 0;
  std::int64_t total_micros = 0;
  std::int64_t max_micros = 0;
  double share = 0;  ///< Of all statements' time.
};

struct Finding {
  check::Severity severity = check::Severity::kNote;
  std::string_view rule;
  std::string reason;
  std::string fix;
};

/// Each list has the worst first.
struct Report {
  Settings settings;
  std::size_t tables = 0;
  std::int64_t rows_read = 0;
  /// Those that were found to equal their queries.
  std::size_t views_verified = 0;
  std::vector<LargePartition> largest;
  bool has_usage = false;  ///< Whether the next two are known, as they are on Sibila.
  std::vector<HotPartition> hottest;
  std::vector<CostlyStatement> costliest;
  std::vector<Finding> findings;

  std::string to_text() const;
  std::string to_json() const;
};

/// Opens a session that keeps to the node at ADDRESS:PORT.
using ConnectToNode = std::function<Result<Session>(const std::string& endpoint)>;

/// Of the session's keyspace, or of all that are not the system's.
Result<Report> examine(Session& session, const ConnectToNode& connect, const Settings& settings);

}  // namespace sibila::tools::doctor
