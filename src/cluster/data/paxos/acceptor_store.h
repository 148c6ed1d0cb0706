#pragma once

#include "cluster/stored.h"

namespace sibila::cluster {

/// The Paxos acceptors on this node's disk, by their partitions' prefixes. An object is one acceptor inside a
/// job of the writer, and exists only once the job holds its lock. So votes on a partition take turns, and
/// each sees the one before.
class AcceptorStore {
 public:
  using Page = std::vector<Stored<wire::Acceptor>>;

  /// The first few in `prefixes`. They may have changed by the time that a job locks them.
  static Async<Page> list(Context& context, store::EntryRange prefixes);
  /// If it fails, the job must return its error. `prefix` must outlive what it gives.
  static Result<AcceptorStore> lock(replica::Edit& edit, BytesView prefix);

  void save();
  void erase();

  /// Empty if none is stored.
  wire::Acceptor state;

 private:
  AcceptorStore(replica::Edit& edit, BytesView prefix) : edit_(&edit), prefix_(prefix) {}

  replica::Edit* edit_;
  BytesView prefix_;
};

}  // namespace sibila::cluster
