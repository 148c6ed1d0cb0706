#pragma once

#include "cluster/coordinator/writes.h"

namespace sibila::cluster {

/// Writes that must end up whole: a logged batch while it is under way, and a write at ANY that no replica
/// took. An entry stays until each part has reached two replicas, so that one lost disk leaves it whole.
class BatchLog {
 public:
  BatchLog(Context& context, Writes& writes);

  struct Receipt {
    Bytes id;
    std::vector<Address> holders;
  };
  /// On this node, and on another if any is up.
  Async<Receipt> keep(std::span<const Outgoing> writes, Consistency level);
  void drop(const Receipt& receipt);

  /// Replays the entries that their coordinators have not dropped in time, for ever.
  Async<> run();
  /// Those made before that second. It fails if any is left.
  Async<> replay(Seconds before = std::numeric_limits<Seconds>::max());

 private:
  Async<Receipt> hold(wire::Parcel parcel, Consistency level);
  Async<wire::Nothing> store(wire::Parcel parcel);
  Async<wire::Nothing> erase(Bytes id);
  Async<> replay_one(wire::Parcel parcel);

  Context& context_;
  Writes& writes_;
  Turnstile turns_;
  /// The entries that have reached one replica of each part, and wait for a second to be up.
  std::set<Bytes> written_once_;
};

}  // namespace sibila::cluster
