#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "cluster/view.h"
#include "replica/unrepaired_span.h"

namespace sibila::cluster {

/// How one loop notes where repair has to look.
///
/// Invariant: a write that a member holds is either on the disks of all its replicas, or lies in one of that
/// member's spans. It holds because every write that arrives, by whatever way, is in a span that is stored in
/// the same batch or an earlier one; and a span is erased only after its range has been repaired.
///
/// Write times mostly rise, so the first write to a range after each fence stores a span, and the others
/// find that it covers them.
class Unrepaired {
 public:
  using Spans = std::vector<replica::UnrepairedSpan>;

  Unrepaired(const ViewPtr& view, const Clock& clock) : view_(view), clock_(clock) {}

  /// Those that must be stored with the patch, which may be malformed. Their epoch is the fence.
  Spans spans_for(BytesView patch);
  /// Once their batch is visible, and not before: a later write that relied on them might else be logged
  /// ahead of them.
  void note_stored(const Spans& spans);

 private:
  void follow_fence();

  const ViewPtr& view_;
  const Clock& clock_;
  std::uint64_t fence_ = 0;
  std::vector<model::TokenRange> ranges_;
  /// By table and the range's last token: the earliest `since` that this loop has stored under this fence.
  boost::unordered_flat_map<std::pair<schema::Generation, ring::Token>, Timestamp> stored_;
};

void store_spans(store::Batch& batch, const Unrepaired::Spans& spans);

}  // namespace sibila::cluster
