#pragma once

#include <map>

#include "base/bytes.h"
#include "base/result.h"
#include "model/mutation.h"

namespace sibila::replica {

/// The deletions of one partition's rows as disjoint ranges of places, each with the newest that covers it.
class DeletionList {
 public:
  struct Fragment {
    Bytes start;
    model::Deletion deletion;

    bool operator==(const Fragment&) const = default;
  };
  /// By their ends, which they do not include.
  using Fragments = std::map<Bytes, Fragment, std::less<>>;

  void add(BytesView start, BytesView end, model::Deletion deletion);

  /// The write time up to which the row at `place` is deleted, or kNoTimestamp.
  Timestamp deleted_at(BytesView place) const;
  const Fragments& fragments() const { return fragments_; }
  bool empty() const { return fragments_.empty(); }
  void clear() { fragments_.clear(); }
  bool operator==(const DeletionList&) const = default;

 private:
  Fragments fragments_;
};

}  // namespace sibila::replica
