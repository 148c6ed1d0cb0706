#pragma once

#include "cluster/data/bundler.h"
#include "cluster/heal/hints.h"
#include "cluster/quorum.h"

namespace sibila::cluster {

/// A write of one partition, on its way.
struct Outgoing {
  /// Its table is null if that has been retired.
  static Outgoing of_stored(Context& context, BytesView prefix, const replica::PartitionPatch& partition);

  /// Moves it to the table's current version, or after a TRUNCATE to its new generation.
  void move_to(schema::TablePtr current);

  schema::TablePtr table;
  ring::Token token = 0;
  /// One partition of a store::Batch, in the generation of `table`. These bytes go to every replica and hint.
  Bytes patch;
  /// From Context::begin_write().
  std::shared_ptr<const std::uint64_t> round;
  /// For a client's write, which may go in the batch log.
  Seconds round_started_at = 0;
  /// A client's write that meets a TRUNCATE goes into the emptied table. One that is being replayed, or
  /// is derived, is dropped.
  bool is_fresh = true;
  /// Its counters are increments, which a replica must lead.
  bool has_increments = false;
  /// Hears when the write has reached its lasting_level(), which may be after its own level was met, more
  /// than once, or never.
  std::function<void()> on_lasting;
};

/// The level at which a write outlives the loss of any one disk: TWO, unless its partition has only one
/// replica that is not lost.
Consistency lasting_level(const View& view, const Outgoing& write);

/// Takes writes to their replicas.
class Writes {
 public:
  Writes(Context& context, Hints& hints) : context_(context), hints_(hints), bundler_(context) {}

  /// Unavailable if too few of its replicas are up for that level.
  Result<> check_available(const Outgoing& write, Consistency level) const;
  /// Tries again while the ring changes. Its failure is a timeout of that `write_type`.
  Async<> replicate(Outgoing write, Consistency level, const char* write_type);
  /// One replica turns the increments into its own shards, which are then an ordinary write.
  Async<> increment(Outgoing write, Consistency level);

  struct Spread {
    Members answered;
    bool is_met = false;
    /// Of the last replica that failed.
    std::optional<Error> error;

    bool is_stale() const { return error && error->code == kStale; }
  };
  /// One try of a write. Replies may come after the quorum's, so their completions share it.
  struct Spreading {
    ViewPtr view;
    /// Each replica that does not take the write, sooner or later, gets these two as its hint.
    Bytes patch;
    std::shared_ptr<const std::uint64_t> round;
    /// If not null, it is sent in place of the patch.
    const wire::Ballot* commit = nullptr;
    /// As Outgoing's, once `lasting` is met.
    std::function<void()> on_lasting;
    Quorum lasting;
  };

  /// Sends to each of the quorum's replicas that is up, and waits until the quorum is met or cannot be.
  Async<Spread> spread(std::shared_ptr<const Spreading> write, schema::Generation table,
                       const Quorum& quorum);

 private:
  /// Gives the shards of the one of `leaders` that has taken the increments.
  Async<wire::Blob> ask_to_lead(const View& view, const Members& leaders, const Bytes& increments);

  Context& context_;
  Hints& hints_;
  Bundler bundler_;
};

/// Those that are up: this node, then its data centre's, then the others. Last come those that refuse writes,
/// which a read could not repair.
Members by_nearness(const Context& context, const Members& members);

}  // namespace sibila::cluster
