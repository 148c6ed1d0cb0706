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
  /// Forgets the first fragment's places before `resume`.
  void advance(BytesView resume);

  /// The write time up to which the row at `place` is deleted, or kNoTimestamp.
  Timestamp deleted_at(BytesView place) const;
  const Fragments& fragments() const { return fragments_; }
  bool empty() const { return fragments_.empty(); }
  void clear() { fragments_.clear(); }
  bool operator==(const DeletionList&) const = default;

  Bytes encode() const;
  /// Adds what encode() gave.
  Result<> add_encoded(BytesView encoded);

 private:
  Fragments fragments_;
};

/// A fragment without its end.
void append_fragment(Bytes& out, const DeletionList::Fragment& fragment);
DeletionList::Fragment take_fragment(ByteReader& reader);

}  // namespace sibila::replica
