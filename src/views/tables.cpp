#include "views/tables.h"

namespace sibila::views {

Consistency Tables::level() const {
  return foundation.cluster() == nullptr ? Consistency::kOne : Consistency::kQuorum;
}

Seconds Tables::now() const {
  const cluster::Cluster* cluster = foundation.cluster();
  return cluster != nullptr ? cluster->sane_time() / kMicrosPerSecond : foundation.clock.now_seconds();
}

// In a cluster two refreshes may have the same version. Alone, the inline keeper takes its versions from the
// clock, so that must pass this one, and the one above it that tidying may use. While a clock is behind, it
// gains only one with each write time.
Timestamp Tables::version_above(Timestamp latest) const {
  if (const cluster::Cluster* cluster = foundation.cluster())
    return std::max(cluster->sane_time(), latest + 2);
  const Timestamp version = std::max(foundation.clock.next_timestamp(), latest + 2);
  foundation.clock.keep_timestamps_above(version + 1);
  return version;
}

Async<Rows> Tables::read(model::Read read, std::size_t limit, std::optional<Seconds> now) {
  read.expected_rows = limit;
  read.now = now.value_or(this->now());
  read.consistency = level();
  model::CopyingSink sink(limit);
  co_await cluster::completion_of(
      runtime, [&](Completion<> done) { foundation.backend.read(read, sink, std::move(done)); });
  co_return std::move(sink.rows);
}

Async<std::optional<model::RowCopy>> Tables::read_row(const schema::TablePtr& table, const RowKey& key,
                                                      Seconds now) {
  model::Read wanted{.table = table,
                     .partitions = model::PartitionKeys{key.partition},
                     .slices = {{key.clustering, model::after_prefix(key.clustering)}},
                     .shows_markers = true};
  Rows rows = co_await read(std::move(wanted), 1, now);
  if (rows.empty()) co_return std::nullopt;
  co_return std::move(rows.front());
}

Async<> Tables::write(const Changes& changes) {
  if (changes.mutations().empty()) co_return {};
  const model::WriteOptions options{level(), model::WriteOptions::Kind::kUnloggedBatch, true};
  co_await cluster::completion_of(runtime, [&](Completion<> done) {
    foundation.backend.write(changes.mutations(), options, std::move(done));
  });
  co_return {};
}

Async<Derivation> Tables::derive(const KeptView& view, const RowKey& row) {
  const Seconds second = now();
  Derivation derived(view, co_await read_row(view.plan.sources.front().table, row, second), second);
  while (const std::optional<std::size_t> source = derived.next_source()) {
    std::optional<model::RowCopy> parent;
    if (const std::optional<RowKey>& key = derived.next_key())
      parent = co_await read_row(view.plan.sources[*source].table, *key, second);
    derived.join(std::move(parent));
  }
  co_return derived;
}

Async<> Tables::run_all(std::vector<Async<>> all) {
  if (all.size() == 1) co_return co_await std::move(all.front()).attempt();
  for (Result<>& outcome : co_await cluster::results_of(runtime, std::move(all))) co_await std::move(outcome);
  co_return {};
}

void continue_after(model::Read& read, const model::RowView& row) {
  read.after = {Bytes(row.partition_key), Bytes(row.clustering_key)};
}

RowKey key_of(const model::RowView& row) {
  return {Bytes(row.partition_key), Bytes(row.clustering_key)};
}

}  // namespace sibila::views
