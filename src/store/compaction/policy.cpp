#include "store/compaction/policy.h"

#include <random>

#include "store/compaction/rewriter.h"
#include "store/merge/run_source.h"
#include "store/place.h"

namespace sibila::store {
namespace {

constexpr std::uint64_t kSegmentsInTable = 128;
constexpr std::uint64_t kLargestSegment = 256 << 20;
constexpr std::size_t kFewestRunsInTier = 4;
constexpr std::uint64_t kLeastGrowth = 3;
constexpr std::size_t kSamples = 48;

std::uint64_t bytes_of(std::span<const RunPtr> runs) {
  std::uint64_t total = 0;
  for (const RunPtr& run : runs) total += run->bytes();
  return total;
}

/// Measures what a compaction would keep of single entries.
class Sampler {
 public:
  Sampler(Snapshot& whole, TableId table, const Runs& inputs, const Retention& retention)
      : retention_(retention),
        inputs_(snapshot_of(*whole.files, table, inputs)),
        overlap_(whole, *inputs_.version, table),
        extent_{.table = table, .access = &inputs_.access},
        sample_(*whole.files, extent_),
        merged_(inputs_, table) {}

  /// From 0 to 1, for the entry of that tree which `chance` picks.
  Result<double> share_kept(const Run& run, const Segment& segment, bool is_deletion, std::uint64_t chance) {
    sample_.attach(segment, is_deletion ? segment.deletions : segment.rows);
    TRY(sample_.seek_sample(chance));
    if (sample_.key < run.from.key()) return 0;
    return is_deletion ? share_of_deletion() : share_of_row(sample_.key);
  }

 private:
  Result<double> share_of_row(const Key& key) {
    Pruner pruner(retention_, overlap_);
    const BytesView place = retention_.table ? TRY(place_in(*retention_.table, key.suffix)) : key.suffix;
    TRY(merged_.open(key.with(place), Position::after(key).key()));
    if (merged_.is_valid() && merged_.key() != key) {
      // The row's record may have cleared this element.
      if (merged_.key().suffix == place) TRY(pruner.prune(merged_.key(), *TRY(merged_.record())));
      TRY(merged_.seek(key));
    }
    if (!merged_.is_valid()) return damaged("index of a segment");
    const std::size_t before = TRY(merged_.weight_of_versions());
    Record& record = *TRY(merged_.record());
    TRY(pruner.prune(key, record));
    // What counts as garbage here must really go, or the same run would be rewritten for ever.
    if (record.empty() && record.originals.empty()) return 0;
    return std::min(1.0, static_cast<double>(record.weight()) / static_cast<double>(before));
  }

  Result<double> share_of_deletion() {
    Record record;
    Fragment fragment;
    TRY(sample_.load(record));
    TRY(decode_fragment(sample_.key, record, fragment));
    if (TRY(Pruner(retention_, overlap_).can_purge(fragment))) return 0;
    TRY(merged_.open(fragment.start.key(), fragment.end_key()));
    const Fragment* newest = TRY(merged_.deletions().newest_at(fragment.start.key()));
    return newest != nullptr && newest->deletion > fragment.deletion && newest->end >= fragment.end ? 0 : 1;
  }

  const Retention& retention_;
  Snapshot inputs_;
  Overlap overlap_;
  const Extent extent_;
  TreeCursor sample_;
  Cursor merged_;
};

}  // namespace

std::uint64_t segment_size_for(std::span<const RunPtr> runs, const Limits& limits) {
  return std::clamp(bytes_of(runs) / kSegmentsInTable, limits.least_segment, kLargestSegment);
}

Runs choose_tier(Runs runs, const Limits& limits) {
  const auto size_of = [&](const RunPtr& run) { return std::max(run->bytes(), limits.least_tier); };
  std::ranges::stable_sort(runs, {}, size_of);
  std::uint64_t total = 0;
  std::size_t chosen = 0;
  for (std::size_t count = 1; count <= runs.size(); ++count) {
    const std::uint64_t largest = size_of(runs[count - 1]);
    total += largest;
    if (count >= kFewestRunsInTier && largest * kLeastGrowth <= total) chosen = count;
  }
  runs.resize(chosen);
  return runs;
}

Result<double> estimate_garbage(Snapshot& whole, TableId table, const Runs& inputs,
                                const Retention& retention, std::uint64_t seed) {
  Sampler sampler(whole, table, inputs, retention);
  std::mt19937_64 chance(seed);
  // The samples are evenly spaced over the bytes of all the trees.
  const double spacing = static_cast<double>(bytes_of(inputs)) / kSamples;
  double until_next = spacing / 2;
  double dropped = 0;
  for (const RunPtr& run : inputs) {
    for (const SegmentPtr& segment : run->segments) {
      for (const bool is_deletion : {false, true}) {
        until_next -= static_cast<double>((is_deletion ? segment->deletions : segment->rows).bytes);
        while (until_next < 0) {
          dropped += 1 - TRY(sampler.share_kept(*run, *segment, is_deletion, chance()));
          until_next += spacing;
        }
      }
    }
  }
  return dropped / kSamples;
}

bool has_aged(const Run& run, const Retention& retention) {
  return std::ranges::any_of(run.segments, [&](const SegmentPtr& segment) {
    const auto [earliest, latest] = retention.purge_before_in(segment->first.token, segment->last.token);
    return segment->expiries.first <= retention.expired || segment->deaths.first < latest;
  });
}

std::vector<SegmentPtr> find_purgeable_segments(Snapshot& whole, TableId table, const RunPtr& run,
                                                const Retention& retention) {
  std::vector<SegmentPtr> purgeable;
  std::optional<Overlap> overlap;
  for (const SegmentPtr& segment : run->segments) {
    const auto [earliest, latest] = retention.purge_before_in(segment->first.token, segment->last.token);
    if (segment->summary.live_until > retention.expired || segment->deaths.last >= earliest) continue;
    if (!overlap) overlap.emplace(whole, *snapshot_of(*whole.files, table, {run}).version, table);
    if (!overlap->may_have_write(*segment, std::max(segment->summary.latest_write, segment->latest_deletion)))
      purgeable.push_back(segment);
  }
  return purgeable;
}

}  // namespace sibila::store
