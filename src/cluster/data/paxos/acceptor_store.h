#pragma once

#include "cluster/stored.h"

namespace sibila::cluster {

/// The Paxos acceptors on this node's disk, by their partitions' prefixes. An object is one acceptor inside a
/// job of the writer, and exists only once the job holds its lock. So votes on a partition take turns, and
/// each sees the one before.
class AcceptorStore {
 public:
  using Page = std::vector<Stored<wire::Acceptor>>;

  // These give a few, with their prefixes as keys; none only at the end. They may have changed by the time
  // that a job locks them.

  /// The first of one table's, in order.
  static Async<Page> list(Context& context, replica::KeyRange prefixes);
  /// The next of all tables', after the one with that prefix; with none, the first.
  static Async<Page> list_all(Context& context, BytesView after);

  /// If it fails, the job must return its error.
  static Result<AcceptorStore> lock(replica::Edit& edit, BytesView prefix);

  void save();
  void erase();

  /// Empty if none is stored.
  wire::Acceptor state;

 private:
  AcceptorStore(replica::Edit& edit, Bytes key) : edit_(&edit), key_(std::move(key)) {}

  replica::Edit* edit_;
  Bytes key_;
};

}  // namespace sibila::cluster
