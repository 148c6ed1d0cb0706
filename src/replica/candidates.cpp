#include "replica/candidates.h"

#include "store/merge/cursor.h"

namespace sibila::replica {
namespace {

/// What a candidate takes beside its bytes.
constexpr std::size_t kCandidateOverhead = 256;
/// Some lead to no row, or to one that fails another test, so it keeps more than the rows that are asked for.
constexpr std::size_t kFewestCandidates = 256;
constexpr std::size_t kMostCandidates = 4096;

std::size_t bytes_of(const store::Position& row, const store::Position& entry) {
  return kCandidateOverhead + row.partition.size() + row.suffix.size() + entry.partition.size() +
         entry.suffix.size();
}

}  // namespace

Candidates::Candidates(const model::Read& read, const IndexRange& range, const store::Key& lower,
                       const store::Key& upper, std::size_t used_before)
    : read_(read),
      range_(range),
      lower_(lower),
      upper_(upper),
      most_bytes_(2 * kCandidateOverhead *
                  std::clamp(std::max(read.expected_rows, used_before), kFewestCandidates, kMostCandidates)),
      next_(range.lower) {}

void Candidates::add(store::Position row, const store::Key& entry) {
  if (row.key() < lower_.key() || row.key() >= (cut_at ? *cut_at : upper_).key()) return;
  const auto [added, is_new] = rows.try_emplace(std::move(row), entry);
  if (is_new) bytes_ += bytes_of(added->first, added->second);
  while (bytes_ > most_bytes_ && rows.size() > 1) {
    auto last = rows.extract(std::prev(rows.end()));
    bytes_ -= bytes_of(last.key(), last.mapped());
    cut_at = std::move(last.key());
  }
}

Result<> Candidates::collect(store::Snapshot& snapshot, std::size_t entries, std::size_t& keys_read) {
  store::Cursor cursor(snapshot, read_.index->generation);
  TRY(cursor.open(next_.key(), range_.upper.key()));
  for (; cursor.is_valid() && entries > 0; --entries, ++keys_read) {
    const bool is_live = TRY(cursor.record())->live_until() > read_.now;
    if (is_live) add(TRY(target_of(*read_.table, *read_.index, cursor.key().suffix)), cursor.key());
    TRY(is_live ? cursor.next() : cursor.pass_dead(read_.now));
  }
  is_collected_ = !cursor.is_valid();
  if (!is_collected_) next_ = cursor.key();
  return {};
}

}  // namespace sibila::replica
