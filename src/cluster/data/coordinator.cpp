#include "cluster/data/coordinator.h"

#include "cluster/data/reads.h"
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
  if (!ring::is_serial(read.consistency))
    co_return co_await coordinate_read(context_, read, read.consistency, sink).attempt();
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

Async<> Coordinator::write(std::vector<model::Mutation> mutations, WriteOptions options) {
  const ViewPtr view = context_.view;
  std::vector<Outgoing> writes;
  for (const model::Mutation& mutation : mutations) {
    co_await view->current(*mutation.table);
    const Outgoing& write = writes.emplace_back(
        mutation.table, mutation.partition_key,
        co_await replica::to_patch(mutation, view->state.round().started_at()), context_.begin_write());
    if (options.consistency != Consistency::kAny)
      co_await writes_.check_available(write, options.consistency);
  }
  if (writes.size() == 1) {
    options.kind = WriteOptions::Kind::kSimple;
    co_return co_await write_one(std::move(writes[0]), options, has_increments(mutations[0])).attempt();
  }

  if (options.kind == WriteOptions::Kind::kLoggedBatch && !writes.empty()) {
    const bool may_apply = co_await batches_.log_batch(writes, options.consistency);
    if (!may_apply) co_return {};
  }
  std::vector<Async<>> all;
  for (std::size_t i = 0; i < writes.size(); ++i)
    all.push_back(write_one(std::move(writes[i]), options, has_increments(mutations[i])));
  for (Result<>& written : co_await results_of(context_.runtime, std::move(all))) co_await std::move(written);
  co_return {};
}

Async<> Coordinator::write_one(Outgoing write, WriteOptions options, bool has_increments) {
  if (has_increments) co_return co_await writes_.increment(std::move(write), options.consistency).attempt();
  const char* type = options.kind == WriteOptions::Kind::kSimple        ? "SIMPLE"
                     : options.kind == WriteOptions::Kind::kLoggedBatch ? "BATCH"
                                                                        : "UNLOGGED_BATCH";
  if (options.consistency != Consistency::kAny)
    co_return co_await writes_.replicate(std::move(write), options.consistency, type).attempt();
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
      Outgoing write{context_.view->table(replica::generation_of(next->first)),
                     {},
                     std::move(next->second),
                     context_.begin_write()};
      if (!write.table) co_return invalid("The table has been dropped or truncated");
      co_await replica::split_partition(next->first, write.partition_key);
      co_await writes_.check_available(write, Consistency::kAll);
      writes.push_back(writes_.replicate(std::move(write), Consistency::kAll, "SIMPLE"));
    }
    for (Result<>& written : co_await results_of(context_.runtime, std::move(writes)))
      co_await std::move(written);
  }
  co_return {};
}

Async<> Coordinator::update(model::Update update) {
  if (update.serial_consistency) co_return co_await paxos_.update(update).attempt();
  const Consistency level = update.consistency == Consistency::kAny ? Consistency::kOne : update.consistency;
  const auto rows = co_await read_for_update(context_, update.reads, level);
  co_return co_await write(co_await update.decide(rows, context_.clock.next_timestamp()),
                           {update.consistency, update.kind})
      .attempt();
}

}  // namespace sibila::cluster
