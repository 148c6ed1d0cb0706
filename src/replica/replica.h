#pragma once

#include <atomic>
#include <chrono>
#include <memory>

#include "base/per_thread.h"
#include "base/pooled.h"
#include "base/worker.h"
#include "model/backend.h"
#include "replica/changes/change_log.h"
#include "replica/indexer.h"
#include "replica/metadata.h"
#include "replica/notes.h"
#include "replica/patch.h"
#include "replica/sections.h"
#include "replica/writer.h"

namespace sibila::replica {

class RangeImport;

struct Settings {
  SyncMode sync = SyncMode::kAlways;
  /// If false it starts no thread, completes every call inline, and builds indexes only in catch_up().
  bool threaded = true;
  /// Without threads: if set, the calls that wait for a sync complete when it has run that.
  SyncScheduler schedule_sync;
  /// The schema of an empty store.
  schema::Schema base_schema;
  /// How many reads of large values may run at once, and whether one more result of that size is welcome now.
  std::size_t large_reads = 1;
  std::function<bool()> has_room_for_large_result = [] { return true; };
  /// A client that has stalled may hold the room for longer. It loses its connection once the budget is
  /// spent.
  std::chrono::milliseconds longest_wait_for_room{};
  /// For tables with cdc. Without it, for as long as the store last kept them.
  std::optional<std::chrono::seconds> changes_kept_for;
};

/// One node's data. It is the whole Backend of a node that serves alone, so its one copy meets every
/// consistency level.
///
/// A write is visible before it is synced, and a crash in between undoes it. A SERIAL read and a condition
/// that fails must never show such a write, so their answers wait until what they saw is synced.
class Replica final : public model::Backend {
 public:
  /// It starts the store's work in the background, and stops it at its end. `store`, `clock` and `random`
  /// must outlive it.
  static Result<std::unique_ptr<Replica>> open(store::Store& store, Clock& clock, Random& random,
                                               Settings settings);

  ~Replica() override;

  schema::SchemaPtr schema() const override { return metadata_.schema(); }
  void change_schema(model::SchemaEdit edit, Completion<> done) override;
  void read(const model::Read& read, model::RowSink& sink, Completion<> done) override;
  void write(model::Mutations mutations, model::WriteOptions options, Completion<> done) override;
  void update(model::Update& update, Completion<> done) override;

  /// Adds rows and deletions as they were stored elsewhere.
  void merge(Patch patch, Completion<> done);

  /// Before any write. It must outlive the replica.
  void set_inline_views(InlineViews& views) { upkeep_alone_.inline_views = &views; }

  ChangeLog& changes() { return changes_; }
  const Identity& identity() const { return identity_; }
  bool is_built(const schema::Index& index) const;
  const GraphCache& graphs() { return indexer_.graphs(); }
  /// How many keys reads have visited since the start.
  std::uint64_t keys_read() const;

  struct Size {
    std::uint64_t live_bytes = 0;
    std::uint64_t dead_bytes = 0;
  };
  /// Of all tables and indexes, roughly.
  Size size() const;
  /// Fails, with what a client should hear, while the disk is too full for their writes.
  Result<> check_room() { return store_.check_room(); }
  /// The reader may block.
  store::Snapshot snapshot() { return store_.snapshot(); }
  store::Usage usage() const { return store_.usage(); }
  std::vector<store::Compaction> compactions() const { return store_.compactions(); }

  // These two block, so never call them inside a Turn.

  /// Does all the work that it would come to if it were left idle: indexes, flushes and compactions.
  Result<> catch_up();
  /// Checks every entry of every index, and rewrites every table, so that all that may be forgotten is.
  Result<> compact();

  // For a member of a cluster.

  using Inspection = std::move_only_function<Result<>(store::Snapshot&)>;
  /// Runs `look` on a snapshot of this moment, on a thread that may block.
  void inspect(Inspection look, Completion<> done);
  /// Likewise, for bulk work that no client waits for: its thread gives way to the others.
  void inspect_in_background(Inspection look, Completion<> done);
  Writer& writer() { return writer_; }
  /// As read(), but one that outlasts `patience` stops, and fails with kTimeout.
  void read_within(std::chrono::milliseconds patience, const model::Read& read, model::RowSink& sink,
                   Completion<> done);
  std::unique_ptr<RangeImport> begin_import(schema::Generation table, model::TokenRange tokens);

  /// These three are for jobs. A patch of a retired generation fails with kBootstrapping.
  Result<> apply_encoded(Edit& edit, BytesView patch, Provenance provenance = {});
  /// For rows that a RangeImport has stored: adds their entries to the table's indexes, and their timers.
  Result<> index_imported(Edit& edit, BytesView patch);
  /// Adds the increments to the shards with that id, which only this node may use, and gives those.
  Result<Patch> lead(Edit& edit, const Patch& increments, BytesView shard_id);
  /// For a job that runs alone. It commits the job's batch.
  Result<> set_schema(Edit& edit, schema::Schema next);
  /// Forgets what the table holds of those tokens now, by rewriting it if it holds any. That may take
  /// minutes. It cannot be called off, so the node must not take the tokens back before it completes.
  void drop_ranges(schema::Generation table, std::vector<model::TokenRange> ranges, Completion<> done);
  /// Runs `work` where drop_ranges() does: on a thread that may block for long, one piece at a time.
  void maintain(std::move_only_function<Result<>(store::Store&)> work, Completion<> done);
  /// As Store::flush().
  void flush(Completion<> done);

  /// Completes once nothing is left of the tables that have been dropped, and that nobody is reading.
  void forget_dropped_tables(Completion<> done);

  /// From now on it forgets by these, and not by its own clock.
  void set_horizons(Horizons agreed);
  /// Gives, on any thread, the ranges of a table in which it may forget more than that.
  using RangeHorizons = std::function<std::vector<store::RangeHorizon>(const schema::Table&)>;
  void set_range_horizons(RangeHorizons agreed);
  /// Whether it was one when it was opened.
  bool was_member() const { return was_member_; }
  bool holds(schema::Generation generation) const { return metadata_.catalog()->find(generation) != nullptr; }
  /// Whether its imported rows need index_imported().
  bool has_indexes(schema::Generation table) const;
  const schema::Schema& base_schema() const { return metadata_.base(); }

 private:
  struct Reading;

  Replica(store::Store& store, Clock& clock, Random& random, Identity identity, const Settings& settings);

  /// What completes `done` once all that has been visible until then is synced.
  Completion<> after_sync(Completion<> done);
  Result<> decide_and_write(Edit& edit, const Catalog& catalog, model::Update& update);
  void begin_read(const model::Read& read, model::RowSink& sink,
                  std::optional<std::chrono::milliseconds> patience, Completion<>&& done);
  void advance(Pooled<Reading> reading);
  void await_room(std::chrono::steady_clock::time_point until) const;
  Horizons horizons() const;
  std::vector<store::RangeHorizon> range_horizons(const schema::Table& table) const;
  std::optional<store::Retention> retention_of(store::TableId table);
  void trim_changes_soon();
  /// Without threads, it runs the task at once.
  void run_on(Worker& worker, Task task) const;
  void inspect_on(Worker& worker, Inspection look, Completion<> done);

  store::Store& store_;
  Clock& clock_;
  Random& random_;
  const Identity identity_;
  const bool threaded_;
  bool was_member_ = false;
  /// For the calls of a node that serves alone.
  Upkeep upkeep_alone_{clock_};
  PerThread<std::atomic<std::uint64_t>> keys_read_;
  Metadata metadata_;
  mutable std::mutex horizons_mutex_;
  std::optional<Horizons> agreed_horizons_;
  RangeHorizons range_horizons_;
  /// It outlives the writer, whose last jobs use it.
  ChangeLog changes_{store_, writer_, clock_, identity_.host_id};
  std::atomic<bool> is_trimming_changes_ = false;
  /// It outlives the writer, whose last jobs may wake it.
  Indexer indexer_;
  Writer writer_;
  /// Reads that wait for the disk do not queue behind long ones.
  Worker cold_readers_;
  Worker long_readers_;
  /// Only these load large values, so those are in memory a few at a time however many reads want them.
  Worker large_readers_;
  const std::function<bool()> has_room_for_large_result_;
  const std::chrono::milliseconds longest_wait_for_room_;
  Worker background_readers_;
  Worker range_dropper_{"cleanup", 1, Worker::Priority::kLow};
};

}  // namespace sibila::replica
