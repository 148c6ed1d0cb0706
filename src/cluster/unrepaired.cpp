#include "cluster/unrepaired.h"

#include <bit>

#include "replica/sections.h"

namespace sibila::cluster {
namespace {

/// Down by up to a quarter of its distance from the present. So however the times of a backfill fall, they
/// make only a few hundred spans.
Timestamp rounded_down(Timestamp write_time, Timestamp now) {
  constexpr std::uint64_t kFinestStep = 1 << 16;
  const std::uint64_t distance = static_cast<std::uint64_t>(std::max(write_time, now)) -
                                 static_cast<std::uint64_t>(std::min(write_time, now));
  const std::uint64_t step = std::bit_floor(std::max(distance / 4, kFinestStep));
  return static_cast<Timestamp>(static_cast<std::uint64_t>(write_time) & ~(step - 1));
}

}  // namespace

void Unrepaired::follow_fence() {
  if (!ranges_.empty() && fence_ == view_->state.fence()) return;
  fence_ = view_->state.fence();
  ranges_ = view_->ranges();
  stored_.clear();
}

Unrepaired::Spans Unrepaired::spans_for(BytesView patch) {
  follow_fence();
  Spans spans;
  for (store::BatchReader reader(patch); reader.next_partition();) {
    const schema::Generation table = reader.table();
    const model::TokenRange range =
        *std::ranges::lower_bound(ranges_, reader.key().token, {}, &model::TokenRange::last);
    const Timestamp earliest = replica::take_earliest_write(reader);
    if (const auto known = stored_.find({table, range.last});
        known != stored_.end() && known->second <= earliest)
      continue;
    const auto same = std::ranges::find_if(spans, [&](const replica::UnrepairedSpan& span) {
      return span.table == table && span.tokens.last == range.last;
    });
    if (same == spans.end()) {
      spans.push_back({table, range, fence_, earliest});
    } else {
      same->since = std::min(same->since, earliest);
    }
  }
  for (replica::UnrepairedSpan& span : spans) span.since = rounded_down(span.since, clock_.now());
  return spans;
}

void Unrepaired::note_stored(const Spans& spans) {
  for (const replica::UnrepairedSpan& span : spans) {
    if (span.epoch != fence_) continue;
    Timestamp& since = stored_.try_emplace({span.table, span.tokens.last}, span.since).first->second;
    since = std::min(since, span.since);
  }
}

void store_spans(store::Batch& batch, const Unrepaired::Spans& spans) {
  for (const replica::UnrepairedSpan& span : spans)
    batch.put(table_of(replica::Section::kUnrepaired), span.key(), {});
}

}  // namespace sibila::cluster
