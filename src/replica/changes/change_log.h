#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <unordered_map>

#include "replica/changes/log_entries.h"
#include "replica/metadata.h"
#include "replica/writer.h"

namespace sibila::replica {

inline constexpr std::chrono::seconds kChangesKeptByDefault = std::chrono::days(1);

/// Whether the table has `cdc = true`.
bool has_change_stream(const schema::Table& table);

/// How rows have come to a replica.
struct Provenance {
  enum class Kind {
    kWrite,   ///< As a client wrote them: directly, or by a hint, the batch log or Paxos.
    kRepair,  ///< From another replica, which had them when this one did not.
    kCopy,    ///< From another replica, with a whole range. They are not logged.
  };

  Kind kind = Kind::kWrite;
  /// Of a repair. See LogEntry.
  std::uint64_t epoch = 0;
};

/// Writes this node's logs of changes, in the same batches as the rows, and says how much of them may be
/// read. docs/changes.md has the design.
///
/// **Once an offset has been given out as the end, no entry will ever appear at or before it, and none there
/// will be lost in a crash.** Jobs draw their offsets without a lock, and become visible in any order. So
/// await_end() draws one too, and waits until every earlier job is synced. By then the store also has an
/// offset that is no lower, and the next start goes on from the highest that it finds, whatever the clock
/// says.
///
/// **An entry leaves the disk only if it is before `trimmed_`**, which is stored first and never falls. So a
/// reader that is not behind oldest_offset() has missed nothing.
class ChangeLog {
 public:
  ChangeLog(store::Store& store, Writer& writer, const Clock& clock, Bytes host_id)
      : store_(store), writer_(writer), clock_(clock), host_id_(std::move(host_id)) {}

  /// Without `kept_for`, changes are kept for as long as they last were.
  Result<> load(const Catalog& catalog, std::optional<std::chrono::seconds> kept_for);

  // For jobs.

  /// Logs the changes to tables with cdc that the batch has from that byte on.
  Result<> note(store::Batch& batch, std::size_t start, Provenance provenance) {
    if (streams_.empty() || provenance.kind == Provenance::Kind::kCopy) return {};
    return add_changes(batch, BytesView(batch.bytes).substr(start), provenance);
  }
  /// Likewise for those of an encoded patch, which may be a part of the batch.
  Result<> add_changes(store::Batch& batch, BytesView patch, Provenance provenance);
  /// For a job that runs alone: begins and ends logs, and logs each TRUNCATE. Once the batch has been
  /// committed, call adopt().
  Result<> follow_schema(store::Batch& batch, const schema::Schema& next);
  void adopt(const Catalog& catalog);

  // From any thread.

  LogId own_log(BytesView table_id) const { return log_id_of(table_id, host_id_); }
  /// Gives the offset through which the node's own logs may be read. They have every write that had been
  /// acknowledged when it was called, unless they are sealed.
  void await_end(Completion<Offset> done);
  /// For a member that is leaving. Until unseal(), or until the node stops, the end stays where it is now.
  void seal();
  void unseal();

  /// Tells it the time that a cluster has agreed on, which it goes by from then on.
  void set_time(Seconds agreed);
  /// Where a new reader starts.
  Offset first_offset() const;
  /// A little before that, so that a new reader has time to get ahead. Ask after the snapshot is taken.
  Offset oldest_offset() const;
  /// Of the sections that hold entries.
  store::Retention retention() const;
  /// Whether enough has become too old for trim() to be worth a write.
  bool wants_trim() const;
  /// Lets the store forget all that is before oldest_offset().
  Result<> trim();

 private:
  struct Stream {
    schema::TablePtr table;
    LogId log = 0;
  };

  Offset next_offset();
  Timestamp time() const;
  Timestamp slack() const { return kept_for_ / 10; }
  void begin_log(store::Batch& batch, const schema::Table& table);

  store::Store& store_;
  Writer& writer_;
  const Clock& clock_;
  const Bytes host_id_;
  /// In microseconds.
  Timestamp kept_for_ = 0;
  /// By their tables' generations. Only a job that runs alone changes them.
  std::unordered_map<schema::Generation, Stream> streams_;

  /// Negative on a node that serves alone.
  std::atomic<Timestamp> agreed_time_ = -1;
  std::atomic<Offset> trimmed_ = 0;
  /// The store is known to have an offset this high, synced.
  std::atomic<Offset> reserved_ = 0;
  std::mutex seal_mutex_;
  std::optional<Offset> sealed_at_;
  alignas(64) std::atomic<Offset> last_offset_ = 0;
};

}  // namespace sibila::replica
