#pragma once

#include <memory>

#include "base/result.h"
#include "sibila/session.h"

namespace sibila::tools {

/// Numbered operations on a table of weather readings. Row n is the (n / stations)th reading, five minutes
/// apart, of station n % stations, and its values follow from n: so every reply can be checked.
class Workload {
 public:
  struct Data {
    std::string keyspace = "sibila_bench";
    std::uint64_t stations = 1000;
    std::uint64_t first_row = 0;
    std::uint64_t rows = 1'000'000;
  };

  virtual ~Workload() = default;

  /// Both from any thread.
  virtual Statement statement(std::uint64_t operation) const = 0;
  virtual Result<> check(std::uint64_t operation, const Rows& rows) const = 0;
};

/// Inserts the rows, with a TTL. It makes the keyspace and the table if they are absent.
Result<std::unique_ptr<Workload>> ingest_workload(Session& session, const Workload::Data& data);
/// Reads the newest row of partitions that an ingest of the same data has filled.
Result<std::unique_ptr<Workload>> latest_workload(Session& session, const Workload::Data& data);

}  // namespace sibila::tools
