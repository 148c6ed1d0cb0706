#pragma once

#include <atomic>
#include <memory>

#include "base/worker.h"
#include "model/backend.h"
#include "replica/maintenance.h"
#include "replica/metadata.h"
#include "replica/write_clock.h"
#include "replica/writer.h"

namespace sibila::replica {

struct Settings {
  SyncMode sync = SyncMode::kAlways;
  /// If false it starts no thread, completes every call inline, and leaves maintenance to the caller.
  bool threaded = true;
  /// Without threads: if set, the calls that wait for a sync complete when it has run that.
  SyncScheduler schedule_sync;
  /// The schema of an empty store.
  schema::Schema base_schema;
  /// When the store's files were last written before it was opened, if it has any. See WriteClock::load().
  Timestamp files_written_at = 0;
};

/// One node's data. It is the whole Backend of a node that serves alone, so its one copy meets every
/// consistency level.
///
/// A write is visible before it is synced, and a crash in between undoes it. A SERIAL read and a condition
/// that fails must never show such a write, so their answers wait until what they saw is synced.
class Replica final : public model::Backend {
 public:
  /// `storage` must merge by merge_records(). It, `clock` and `random` must outlive the replica.
  static Result<std::unique_ptr<Replica>> open(storage::Storage& storage, Clock& clock, Random& random,
                                               Settings settings);

  ~Replica() override;

  schema::SchemaPtr schema() const override { return metadata_.catalog()->schema; }
  void change_schema(model::SchemaEdit edit, Completion<> done) override;
  void read(const model::Read& read, model::RowSink& sink, Completion<> done) override;
  void write(std::vector<model::Mutation> mutations, model::WriteOptions options, Completion<> done) override;
  void update(model::Update update, Completion<> done) override;

  /// Adds rows and deletions as they were stored elsewhere.
  void merge(Patch patch, Completion<> done);

  const Identity& identity() const { return identity_; }
  bool is_built(const schema::Index& index) const;
  /// How many keys reads have visited since the start.
  std::uint64_t keys_read() const { return keys_read_; }
  Maintenance& maintenance() { return *maintenance_; }

  // For a member of a cluster.

  using Inspection = std::move_only_function<Result<>(storage::View&)>;
  /// Runs `look` on a snapshot, on a thread that may block.
  void inspect(Inspection look, Completion<> done);
  void submit(Writer::Job job, Writer::Durability durability, Completion<> done) {
    writer_.submit(std::move(job), durability, std::move(done));
  }

  /// These three are for jobs. A patch of a retired generation fails with kBootstrapping.
  Result<> apply(Edit& edit, const Patch& patch) {
    return applier_.apply(edit, *metadata_.catalog(), patch, nullptr);
  }
  /// Adds the increments to the shards with that id, which only this node may use, and gives those.
  Result<Patch> lead(Edit& edit, const Patch& increments, BytesView shard_id);
  Result<> set_schema(Edit& edit, schema::Schema next) { return metadata_.change(edit, std::move(next)); }

  /// From now on it buries and purges by these, and not by its own clock.
  void set_horizons(Horizons agreed) { maintenance_->set_horizons(agreed); }
  /// Whether it was one when it was opened.
  bool was_member() const { return was_member_; }
  bool holds(schema::Generation generation) const { return metadata_.catalog()->find(generation) != nullptr; }
  const schema::Schema& base_schema() const { return metadata_.base(); }
  storage::Storage& storage() { return storage_; }

 private:
  struct Reading;

  Replica(storage::Storage& storage, Clock& clock, Random& random, Identity identity,
          const Settings& settings);

  /// What completes `done` once all that has been visible until then is synced.
  Completion<> after_sync(Completion<> done);
  Result<> apply_mutations(Edit& edit, std::span<const model::Mutation> mutations);
  void advance(std::unique_ptr<Reading> reading);
  Result<std::vector<model::RowCopy>> read_in_job(Edit& edit, const model::Read& read);

  storage::Storage& storage_;
  Clock& clock_;
  Random& random_;
  const Identity identity_;
  const bool threaded_;
  bool was_member_ = false;
  std::atomic<std::uint64_t> keys_read_ = 0;
  Metadata metadata_;
  Unswept unswept_;
  Applier applier_;
  WriteClock write_clock_{clock_};
  /// It outlives the writer, whose last jobs may report to it.
  std::unique_ptr<Maintenance> maintenance_;
  Writer writer_;
  Worker readers_;
};

}  // namespace sibila::replica
