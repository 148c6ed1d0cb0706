#pragma once

#include <memory>
#include <vector>

#include "store/merge/source.h"

namespace sibila::store {

/// The deletions of several sources, seen as one. It is quickest when the keys that it is asked about ascend.
class Deletions {
 public:
  void clear() { inputs_.clear(); }
  /// Leaves the source out if it has nothing in the extent.
  Result<> add(std::unique_ptr<DeletionSource> source, const Extent& extent);
  bool empty() const { return inputs_.empty(); }

  /// The newest deletion that covers the key, or null. It lasts until the next call.
  Result<const Fragment*> newest_at(const Key& key);
  /// The first stretch from `key` on over which one deletion is the newest. False if there is none. The key
  /// must not point into `found`.
  Result<bool> next_fragment(const Key& key, Fragment& found);
  /// Merging cuts a deletion wherever another one starts or ends. This joins `piece`, which next_fragment()
  /// gave, with the pieces of the same deletion that follow it. `piece` becomes the next; false if there is
  /// none.
  Result<bool> join_and_pass(Fragment& piece, Fragment& joined);
  /// The best DeletionSource::count_hidden().
  std::size_t count_hidden(const TreeCursor& rows, std::size_t most);

 private:
  /// Invariant: `fragment` is the source's answer for every key from `asked` up to the fragment's end.
  struct Input {
    Result<> move_to(const Key& key);

    std::unique_ptr<DeletionSource> source;
    Position asked;
    bool has_fragment = false;
    Fragment fragment;
  };

  std::vector<Input> inputs_;
};

}  // namespace sibila::store
