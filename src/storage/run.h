#pragma once

#include <memory>
#include <vector>

#include "storage/storage.h"

namespace sibila::storage {

/// The first keys of one prefix with their values, side by side in memory. Immutable.
class Run {
 public:
  /// Takes up to `most_keys` from the live family, and fewer if they are large.
  static Result<std::shared_ptr<const Run>> load(View& view, BytesView prefix, std::size_t most_keys);

  /// It has every key of the prefix that is before this.
  BytesView end() const { return between(stem_size_, first_ending_); }
  /// False if a larger `most_keys` would add nothing.
  bool may_grow() const { return may_grow_; }
  std::size_t size() const { return places_.size() - 1; }
  std::size_t memory() const;

  /// How many of its keys are before `key`.
  std::size_t rank(BytesView key) const;
  /// A key is the stem that all share, and then its ending.
  BytesView stem() const { return between(0, stem_size_); }
  BytesView ending(std::size_t index) const { return between(places_[index].ending, places_[index].value); }
  BytesView value(std::size_t index) const {
    return between(places_[index].value, places_[index + 1].ending);
  }

 private:
  struct Place {
    std::uint32_t ending = 0;
    std::uint32_t value = 0;
  };

  BytesView between(std::size_t first, std::size_t last) const {
    return {bytes_.data() + first, last - first};
  }
  /// Copies `whole`, whose stem is empty, without what its keys share.
  void take_compacted(const Run& whole, BytesView end);

  /// The stem, the end, and then the endings and values: a short read misses the processor's cache but once.
  Bytes bytes_;
  std::vector<Place> places_;  ///< And one for the end.
  std::uint32_t stem_size_ = 0;
  std::uint32_t first_ending_ = 0;
  bool may_grow_ = false;
};
using RunPtr = std::shared_ptr<const Run>;

}  // namespace sibila::storage
