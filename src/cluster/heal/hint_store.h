#pragma once

#include "cluster/stored.h"

namespace sibila::cluster {

/// The hints on this node's disk, by their target's host id and then by a number that rises with time. A hint
/// is written once, and erased only after it has been listed, so no two jobs on one key can meet.
class HintStore {
 public:
  using Hint = Stored<wire::DeferredWrite>;

  explicit HintStore(Context& context) : context_(context) {}

  /// The size of each target's hints. It blocks.
  Result<std::map<Bytes, std::size_t>> bytes_by_target() const;

  /// On the loop of `context`, whichever that is.
  static Async<> add(Context& context, BytesView target, Timestamp number, const wire::DeferredWrite& hint);
  /// The target's oldest hints that follow the one with the key `after`, which may be empty.
  Async<std::vector<Hint>> list(BytesView target, BytesView after, std::size_t limit);
  /// Not synced: a hint that comes back is delivered again.
  Async<> erase(std::vector<Bytes> keys);

 private:
  Context& context_;
};

}  // namespace sibila::cluster
