#include "replica/scan.h"

#include <algorithm>

namespace sibila::replica {
namespace {

constexpr std::size_t kLongestTurn = 16'384;

}  // namespace

Scan::Scan(const model::Read& read, model::RowSink& sink, store::Snapshot& snapshot, bool use_index)
    : read_(read), snapshot_(snapshot), partition_(read, sink, snapshot) {
  if (const auto* tokens = std::get_if<model::TokenRange>(&read.partitions)) {
    has_range_ = true;
    lower_ = store::Key{tokens->first};
    upper_ = store::Key{.token = tokens->last, .ends_token = true};
    if (read.after && store::hashed_key(read.after->partition_key) > lower_.key())
      lower_ = store::hashed_key(read.after->partition_key);
  }
  if (!use_index || read.index == nullptr || read.reversed) return;
  index_ = std::make_unique<IndexRange>(index_range(read));
  if (!has_range_ && !index_->has_one_value) index_.reset();
  if (index_ && has_range_) skip_earlier_pages();
}

void Scan::skip_earlier_pages() {
  if (!read_.after) return;
  store::Position first = first_target_after(read_);
  if (same_partition(first.key(), lower_.key())) lower_ = std::move(first);
}

bool Scan::is_one_pass() const {
  const auto* keys = std::get_if<model::PartitionKeys>(&read_.partitions);
  return !index_ && !read_.reversed && (keys == nullptr || (keys->size() == 1 && read_.slices.size() == 1));
}

Result<bool> Scan::run(std::size_t budget) {
  partition_.budget = partition_.keys_read + std::min(budget, ~partition_.keys_read);
  const auto* keys = std::get_if<model::PartitionKeys>(&read_.partitions);
  Result<Outcome> outcome = keys != nullptr         ? by_keys(*keys)
                            : !index_               ? by_tokens()
                            : index_->has_one_value ? by_index_value()
                                                    : by_index_range();
  partition_.let_go();
  return TRY(std::move(outcome)) != Outcome::kPaused;
}

Result<Scan::Outcome> Scan::by_keys(const model::PartitionKeys& keys) {
  for (; next_key_ < keys.size(); ++next_key_, has_range_ = false) {
    const store::Key partition = store::hashed_key(keys[next_key_]);
    if (index_ && !std::exchange(has_range_, true)) {
      lower_ = partition;
      upper_ = partition.with(store::kEndOfPartition);
      skip_earlier_pages();
    }
    TRY(partition_.enter(partition));
    const Outcome outcome = TRY(index_ ? by_index_value() : partition_.scan(read_.slices));
    if (outcome != Outcome::kFinished) return outcome;
  }
  return Outcome::kFinished;
}

Result<Scan::Outcome> Scan::by_tokens() {
  // It goes on in a partition from its start, where the statics are.
  if (lower_.suffix != store::kEndOfPartition) lower_.suffix.clear();
  const store::Cursor& cursor = *TRY(partition_.follow(lower_.key(), upper_.key()));
  while (cursor.is_valid()) {
    lower_ = cursor.key().with({});
    if (partition_.keys_read++ >= partition_.budget) return Outcome::kPaused;
    TRY(partition_.enter(lower_.key()));
    const Outcome outcome = TRY(partition_.scan(read_.slices));
    if (outcome != Outcome::kFinished) return outcome;
    lower_.suffix = store::kEndOfPartition;
    TRY(partition_.leave());
  }
  return Outcome::kFinished;
}

Result<Scan::Outcome> Scan::by_index_value() {
  const store::Key value = index_->lower.key();
  store::Cursor entries(snapshot_, read_.index->generation);
  TRY(entries.open(value.with(entry_suffix(lower_.key())), value.with(entry_suffix(upper_.key()))));
  while (entries.is_valid()) {
    const bool is_live = TRY(entries.record())->live_until() > read_.now;
    const store::Position target = TRY(target_of(*read_.table, *read_.index, entries.key().suffix));
    // A row may have several entries, with different expiries.
    if (target.key() >= lower_.key()) {
      lower_ = target;
      if (partition_.keys_read++ >= partition_.budget) return Outcome::kPaused;
      const Outcome outcome = is_live ? TRY(visit(entries.key(), target.key())) : Outcome::kFinished;
      if (outcome != Outcome::kFinished) return outcome;
      if (is_live) lower_.suffix += store::kEndOfPartition;
    }
    TRY(is_live ? entries.next() : entries.pass_dead(read_.now));
  }
  return Outcome::kFinished;
}

// If many rows match, testing every row soon finds enough. If few do, the index's range is short. Nobody
// knows which holds, so the two take turns, and the read never costs much more than twice the test of every
// row.
Result<Scan::Outcome> Scan::by_index_range() {
  const std::size_t budget = partition_.budget;
  while (partition_.keys_read < budget) {
    if (!candidates_)
      candidates_ =
          std::make_unique<Candidates>(read_, *index_, lower_.key(), upper_.key(), candidates_used_);
    if (!candidates_->is_collected()) TRY(candidates_->collect(snapshot_, turn_, partition_.keys_read));
    const bool is_collected = candidates_->is_collected();
    partition_.budget = is_collected ? budget : partition_.keys_read + turn_;
    const Outcome outcome = TRY(is_collected ? by_candidates() : by_tokens());
    partition_.let_go();
    if (outcome == Outcome::kPaused) {
      turn_ = std::min(2 * turn_, kLongestTurn);
    } else if (outcome == Outcome::kStopped || !is_collected || !candidates_->cut_at) {
      return outcome;
    } else {
      // The table's side may have come further meanwhile.
      if (candidates_->cut_at->key() > lower_.key()) lower_ = *candidates_->cut_at;
      candidates_.reset();
    }
  }
  return Outcome::kPaused;
}

Result<Scan::Outcome> Scan::by_candidates() {
  for (auto& rows = candidates_->rows; !rows.empty(); rows.erase(rows.begin())) {
    const auto& [target, entry] = *rows.begin();
    if (target.key() < lower_.key()) continue;
    if (partition_.keys_read++ >= partition_.budget) return Outcome::kPaused;
    ++candidates_used_;
    const Outcome outcome = TRY(visit(entry.key(), target.key()));
    if (outcome != Outcome::kFinished) return outcome;
  }
  return Outcome::kFinished;
}

Result<Scan::Outcome> Scan::visit(const store::Key& entry, const store::Key& target) {
  TRY(partition_.enter(target));
  if (target.suffix.empty()) return partition_.scan(read_.slices);

  const Bytes clustering_key(target.suffix.substr(1));
  const auto slice = std::ranges::upper_bound(read_.slices, clustering_key, {}, &model::Slice::end);
  if (slice == read_.slices.end() || !slice->contains(clustering_key)) return Outcome::kFinished;
  const std::size_t matched_before = partition_.rows_matched;
  const model::Slice row{clustering_key, model::after_prefix(clustering_key)};
  const Outcome outcome = TRY(partition_.scan({&row, 1}));
  if (partition_.rows_matched == matched_before && suspects.size() < kMostSuspectsOfRead)
    suspects.push_back({read_.index->generation, store::Position(entry)});
  return outcome;
}

}  // namespace sibila::replica
