#include "cluster/data/coordinator.h"

#include "cluster/data/nearest.h"
#include "cluster/data/reads.h"
#include "replica/encoding.h"
#include "ring/consistency.h"

namespace sibila::cluster {
namespace {

using model::WriteOptions;

bool has_increments(const model::Mutation& mutation) {
  return std::ranges::any_of(mutation.rows, [](const model::RowWrite& row) {
    return std::ranges::count(row.cells, model::CellWrite::Kind::kIncrement, &model::CellWrite::kind) > 0;
  });
}

}  // namespace

Async<> Coordinator::read(const model::Read& read, model::RowSink& sink) {
  if (read.nearest != nullptr) return coordinate_nearest(context_, read, sink);
  if (ring::is_serial(read.consistency)) return read_serially(read, sink);
  return coordinate_read(context_, read, read.consistency, sink);
}

Async<> Coordinator::read_serially(const model::Read& read, model::RowSink& sink) {
  const auto* keys = std::get_if<model::PartitionKeys>(&read.partitions);
  // As in Cassandra, a scan is a plain read of a quorum: Paxos orders each partition apart.
  for (const Bytes& key : keys != nullptr ? std::span(*keys) : std::span<const Bytes>()) {
    Result<> settled = co_await paxos_.settle(read.table, key, read.consistency).attempt();
    if (!settled && settled.error().code == ErrorCode::kWriteTimeout)
      settled.error().code = ErrorCode::kReadTimeout;
    co_await std::move(settled);
  }
  co_return co_await coordinate_read(context_, read, quorum_level(read.consistency), sink).attempt();
}

// It must not become a coroutine, which would outlast the mutations.
Async<> Coordinator::write(model::Mutations mutations, WriteOptions options) {
  constexpr std::size_t kUsualPatchSize = 191;
  const Seconds round_started_at = context_.view->state.round().started_at();
  std::vector<Outgoing> writes;
  for (const model::Mutation& mutation : mutations) {
    store::Batch batch;
    batch.bytes.reserve(kUsualPatchSize);
    replica::encode_mutations(batch, {&mutation, 1}, round_started_at);
    writes.push_back({.table = mutation.table,
                      .token = ring::token_of(mutation.partition_key),
                      .patch = std::move(batch.bytes),
                      .round = context_.begin_write(),
                      .round_started_at = round_started_at,
                      .is_fresh = !options.is_derived,
                      .has_increments = has_increments(mutation)});
  }
  return write_encoded(std::move(writes), options);
}

Async<> Coordinator::write_encoded(std::vector<Outgoing> writes, WriteOptions options) {
  for (Outgoing& write : writes) {
    if (write.is_fresh) write.move_to(co_await context_.view->current(*write.table));
    if (options.consistency != Consistency::kAny)
      co_await writes_.check_available(write, options.consistency);
  }
  if (writes.size() == 1) {
    options.kind = WriteOptions::Kind::kSimple;
    co_return co_await write_one(std::move(writes[0]), options).attempt();
  }
  if (options.kind == WriteOptions::Kind::kLoggedBatch && !writes.empty()) {
    const bool may_apply = co_await batches_.log_batch(writes, options.consistency);
    if (!may_apply) co_return {};
  }
  std::vector<Async<>> all;
  for (Outgoing& write : writes) all.push_back(write_one(std::move(write), options));
  for (Result<>& written : co_await results_of(context_.runtime, std::move(all))) co_await std::move(written);
  co_return {};
}

Async<> Coordinator::write_one(Outgoing write, WriteOptions options) {
  if (write.has_increments) return writes_.increment(std::move(write), options.consistency);
  const char* type = options.kind == WriteOptions::Kind::kSimple        ? "SIMPLE"
                     : options.kind == WriteOptions::Kind::kLoggedBatch ? "BATCH"
                                                                        : "UNLOGGED_BATCH";
  if (options.consistency == Consistency::kAny) return write_at_any(std::move(write), options, type);
  return writes_.replicate(std::move(write), options.consistency, type);
}

Async<> Coordinator::write_at_any(Outgoing write, WriteOptions options, const char* type) {
  const Result<> written = co_await writes_.replicate(write, options.consistency, type).attempt();
  if (written || written.error().code != ErrorCode::kWriteTimeout) co_return written;
  if (options.kind != WriteOptions::Kind::kLoggedBatch) co_await batches_.log_write(write);
  co_return {};
}

Async<> Coordinator::merge(replica::Patch patch) {
  constexpr std::size_t kPartitionsAtOnce = 128;
  for (auto next = patch.begin(); next != patch.end();) {
    std::vector<Async<>> writes;
    for (; next != patch.end() && writes.size() < kPartitionsAtOnce; ++next) {
      Outgoing write = Outgoing::of_stored(context_, next->first, next->second);
      if (!write.table) co_return invalid("The table has been dropped or truncated");

      co_await writes_.check_available(write, Consistency::kAll);
      writes.push_back(writes_.replicate(std::move(write), Consistency::kAll, "SIMPLE"));
    }
    for (Result<>& written : co_await results_of(context_.runtime, std::move(writes)))
      co_await std::move(written);
  }
  co_return {};
}

Async<> Coordinator::update(model::Update& update) {
  if (update.serial_consistency) co_return co_await paxos_.update(update).attempt();
  const Consistency level = update.consistency == Consistency::kAny ? Consistency::kOne : update.consistency;
  const auto rows = co_await read_for_update(context_, update.reads, level);
  co_return co_await write(co_await update.decide(rows, context_.clock.next_timestamp()),
                           {update.consistency, update.kind})
      .attempt();
}

}  // namespace sibila::cluster
