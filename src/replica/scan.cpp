#include "replica/scan.h"

#include <algorithm>

namespace sibila::replica {
namespace {

using storage::Family;

/// A range of values has its entries out of row order, so they are gathered and sorted. With more than this
/// many, matches are dense enough that testing every row costs less.
constexpr std::size_t kMaxCandidates = 100'000;
constexpr std::size_t kMaxStaleEntries = 1024;

KeyRange token_keys(const model::Read& read, const model::TokenRange& tokens) {
  const schema::Generation generation = read.table->generation;
  KeyRange range = keys_between(generation, tokens);
  if (read.after)
    range.lower = std::max(range.lower, partition_prefix(generation, read.after->partition_key));
  return range;
}

}  // namespace

Scan::Scan(const model::Read& read, model::RowSink& sink, storage::View& view, const Unswept* unswept,
           bool use_index)
    : read_(read), view_(view), partition_(read, sink, view, unswept) {
  if (const auto* tokens = std::get_if<model::TokenRange>(&read.partitions))
    range_ = token_keys(read, *tokens);
  if (!use_index || read.index == nullptr || read.reversed) return;
  index_ = index_range(read);
  if (!range_ && !index_->has_one_value) index_.reset();
}

Result<bool> Scan::run(std::size_t budget) {
  partition_.budget = partition_.keys_read + std::min(budget, ~partition_.keys_read);
  const auto* keys = std::get_if<model::PartitionKeys>(&read_.partitions);
  if (keys == nullptr && range_->lower >= range_->upper) return true;
  Result<Outcome> outcome = keys != nullptr ? by_keys(*keys) : index_ ? by_index() : by_tokens();
  // It holds blocks of the cache, and the view's settings may have changed by the next run.
  partition_.drop_cursor();
  return TRY(std::move(outcome)) != Outcome::kPaused;
}

Result<Scan::Outcome> Scan::by_keys(const model::PartitionKeys& keys) {
  for (; next_key_ < keys.size(); ++next_key_, range_.reset()) {
    const Bytes prefix = partition_prefix(read_.table->generation, keys[next_key_]);
    if (index_ && !range_) range_ = {prefix, concat(prefix, kEndTag)};
    TRY(partition_.enter(prefix, keys[next_key_]));
    const Outcome outcome = TRY(index_ ? by_index_value() : partition_.scan(read_.slices));
    if (outcome != Outcome::kFinished) return outcome;
  }
  return Outcome::kFinished;
}

Result<Scan::Outcome> Scan::by_tokens() {
  auto opened = view_.cursor(Family::kLive, storage::Reach::kAny);
  opened->seek(range_->lower, range_->upper);
  partition_.follow(std::move(opened), range_->upper);
  Bytes partition_key;
  while (true) {
    storage::Cursor& cursor = partition_.skip_to(range_->lower);
    if (!cursor.valid()) {
      TRY(cursor.status());
      return Outcome::kFinished;
    }
    if (partition_.keys_read++ >= partition_.budget) return Outcome::kPaused;
    range_->lower = TRY(split_partition(cursor.key(), partition_key));
    TRY(partition_.enter(range_->lower, partition_key));
    const Outcome outcome = TRY(partition_.scan(read_.slices));
    if (outcome != Outcome::kFinished) return outcome;
    range_->lower.push_back(kEndTag);
  }
}

Result<Scan::Outcome> Scan::by_index() {
  return index_->has_one_value ? by_index_value() : by_index_range();
}

Result<Scan::Outcome> Scan::by_index_value() {
  const Bytes& shared = index_->keys.lower;
  const auto entry_for = [&](BytesView key) {
    if (generation_of(key) != read_.table->generation) return index_->keys.upper;
    return concat(shared, key.substr(kGenerationSize));
  };
  const auto cursor = view_.cursor(Family::kLive, storage::Reach::kAny);
  for (cursor->seek(entry_for(range_->lower), entry_for(range_->upper)); cursor->valid(); cursor->next()) {
    const BytesView target = cursor->key().substr(shared.size());
    range_->lower.replace(kGenerationSize, Bytes::npos, target);
    const Outcome outcome = TRY(visit(cursor->key(), target));
    if (outcome != Outcome::kFinished) return outcome;
    range_->lower.push_back('\0');
  }
  TRY(cursor->status());
  return Outcome::kFinished;
}

Result<bool> Scan::collect_candidates() {
  std::vector<std::pair<Bytes, Bytes>> found;
  const Bytes generation = big_endian(read_.table->generation);
  if (index_->keys.lower < index_->keys.upper) {
    const auto cursor = view_.cursor(Family::kLive, storage::Reach::kAny);
    std::size_t visited = 0;
    for (cursor->seek(index_->keys.lower, index_->keys.upper); cursor->valid(); cursor->next()) {
      if (++visited > kMaxCandidates) return false;
      if (!view_.may_block && visited > partition_.budget) return storage::cold();
      const BytesView target = TRY(target_of_entry(cursor->key(), cursor->value()));
      const Bytes key = concat(generation, target);
      if (key >= range_->lower && key < range_->upper) found.emplace_back(target, cursor->key());
    }
    TRY(cursor->status());
    partition_.keys_read += visited;
  }
  std::ranges::sort(found, std::greater());
  candidates_ = std::move(found);
  return true;
}

Result<Scan::Outcome> Scan::by_index_range() {
  if (!candidates_ && !TRY(collect_candidates())) {
    index_.reset();
    return by_tokens();
  }
  for (; !candidates_->empty(); candidates_->pop_back()) {
    const Outcome outcome = TRY(visit(candidates_->back().second, candidates_->back().first));
    if (outcome != Outcome::kFinished) return outcome;
  }
  return Outcome::kFinished;
}

Result<Scan::Outcome> Scan::visit(BytesView entry, BytesView target) {
  if (partition_.keys_read++ >= partition_.budget) return Outcome::kPaused;
  const Bytes key = concat(big_endian(read_.table->generation), target);
  Bytes partition_key;
  const BytesView prefix = TRY(split_partition(key, partition_key));
  TRY(partition_.enter(prefix, partition_key));
  if (prefix.size() == key.size()) return partition_.scan(read_.slices);

  const Bytes clustering_key = key.substr(prefix.size() + 1);
  const auto slice = std::ranges::upper_bound(read_.slices, clustering_key, {}, &model::Slice::end);
  if (slice == read_.slices.end() || !slice->contains(clustering_key)) return Outcome::kFinished;
  const std::size_t matched_before = partition_.rows_matched;
  const model::Slice row{clustering_key, model::after_prefix(clustering_key)};
  const Outcome outcome = TRY(partition_.scan({&row, 1}));
  std::vector<Bytes>& stale = partition_.waste.stale_entries;
  if (partition_.rows_matched == matched_before && stale.size() < kMaxStaleEntries) stale.emplace_back(entry);
  return outcome;
}

}  // namespace sibila::replica
