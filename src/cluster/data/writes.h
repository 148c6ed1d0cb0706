#pragma once

#include "cluster/data/bundler.h"
#include "cluster/heal/hints.h"
#include "cluster/quorum.h"

namespace sibila::cluster {

/// A write of one partition, on its way.
struct Outgoing {
  schema::TablePtr table;
  Bytes partition_key;
  replica::PartitionPatch patch;
  /// From Context::begin_write().
  std::shared_ptr<const std::uint64_t> round;
  /// A client's write that meets a TRUNCATE goes into the emptied table. One that is being replayed is
  /// dropped.
  bool is_fresh = true;
  /// Hears when the write has reached its lasting_level(), which may be after its own level was met, more
  /// than once, or never.
  std::function<void()> on_lasting;

  ring::Token token() const { return ring::token_of(partition_key); }
  Bytes encode(schema::Generation generation) const;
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
  Async<> replicate(Outgoing write, Consistency level, std::string write_type);
  /// One replica turns the increments into its own shards, which are then an ordinary write.
  Async<> increment(Outgoing write, Consistency level);

  struct Spread {
    Members answered;
    bool is_met = false;
    /// Of the last replica that failed.
    std::optional<Error> error;

    bool is_stale() const { return error && error->code == kStale; }
  };
  struct Hint {
    Bytes patch;
    std::shared_ptr<const std::uint64_t> round;
  };
  using Send = std::function<void(const Member& to, BytesView patch, Completion<wire::Nothing> done)>;
  /// Calls `send` for every replica that is up, and waits until the quorum is met or cannot be. Each replica
  /// that does not take the write, sooner or later, gets the hint.
  Async<Spread> spread(ViewPtr view, const Members& replicas, const Quorum& quorum, Hint hint, Send send);

 private:
  Context& context_;
  Hints& hints_;
  Bundler bundler_;
};

/// Those that are up: this node, then its data centre's, then the others. Last come those that refuse writes,
/// which a read could not repair.
Members by_nearness(const Context& context, Members members);

}  // namespace sibila::cluster
