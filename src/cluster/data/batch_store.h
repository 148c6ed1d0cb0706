#pragma once

#include "cluster/stored.h"

namespace sibila::cluster {

/// The entries of the batch log on this node's disk, by their ids. An erase may overtake its entry's put,
/// here as in the network. The entry then stays until it is replayed, which repeats only what has been
/// written.
class BatchStore {
 public:
  explicit BatchStore(Context& context) : context_(context) {}

  Async<> put(const wire::DeferredWrite& entry);
  /// Not synced: an entry that comes back is replayed.
  Async<> erase(Bytes id);
  /// The first few whose ids are `lower` or above.
  Async<std::vector<Stored<wire::DeferredWrite>>> list(Bytes lower);

 private:
  Context& context_;
};

}  // namespace sibila::cluster
