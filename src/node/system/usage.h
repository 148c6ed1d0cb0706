#pragma once

#include <mutex>

#include "base/sample.h"
#include "node/system/computed_rows.h"
#include "node/system/tally.h"
#include "query/environment.h"

namespace sibila::node {

/// What clients ask of this node most: system.hot_partitions and system.costly_statements. Safe to share
/// between threads. A request that is not sampled takes no lock and allocates nothing.
class Usage final : public query::StatementLog {
 public:
  explicit Usage(const Clock& clock);

  void note_read(const model::Read& read) {
    if (is_sampled()) count_keys(read, false);
  }
  /// Of a write that reads first.
  void note_update(const model::Read& read) {
    if (is_sampled()) count_keys(read, true);
  }
  void note_write(const model::Mutation& mutation) {
    if (is_sampled()) count(mutation.table, mutation.partition_key, true);
  }
  void record(Sample sample) override;

  std::vector<ComputedRow> partition_rows();
  std::vector<ComputedRow> statement_rows();

 private:
  struct PartitionTotals {
    schema::TablePtr table;
    ring::Token token = 0;
    Bytes key;  ///< Empty if it is too long to keep.
    std::int64_t reads = 0;
    std::int64_t writes = 0;

    void operator+=(const PartitionTotals& other);
  };

  struct StatementTotals {
    std::string_view access;
    std::int64_t executions = 0;
    std::int64_t total_micros = 0;
    std::int64_t max_micros = 0;
    std::int64_t rows = 0;

    void operator+=(const StatementTotals& other);
  };

  void count_keys(const model::Read& read, bool is_write);
  void count(const schema::TablePtr& table, BytesView key, bool is_write);

  const Clock& clock_;
  std::mutex mutex_;
  Tally<PartitionTotals> partitions_;
  Tally<StatementTotals> statements_;
};

}  // namespace sibila::node
