#include "replica/partition_scan.h"

#include <algorithm>

namespace sibila::replica {

using storage::Family;

PartitionScan::PartitionScan(const model::Read& read, model::RowSink& sink, storage::View& view,
                             const Unswept* unswept)
    : read_(read),
      table_(*read.table),
      sink_(sink),
      view_(view),
      unswept_(unswept),
      has_elements_(table_.has_multi_cell_columns),
      statics_(table_, read.now),
      row_(table_, read.now) {}

Result<> PartitionScan::enter(BytesView prefix, BytesView partition_key) {
  if (prefix == prefix_) return {};
  prefix_ = prefix;
  partition_key_ = partition_key;
  token_ = token_in(prefix);
  key_values_.reserve(table_.partition_key_size + table_.clustering_size);
  if (table_.partition_key_size == 1) {
    key_values_.assign(1, partition_key_);
  } else if (const auto values = ring::split_partition_key(partition_key_, table_.partition_key_size)) {
    key_values_.assign(values->begin(), values->end());
  } else {
    return damaged("partition key");
  }
  head_loaded_ = false;
  has_rows_ = read_.after && read_.after->partition_key == partition_key;
  reached_ = has_rows_ ? read_.after->clustering_key : std::nullopt;
  skips_rest_ = has_rows_ && !reached_;
  // A key is tested once for its partition, so that the rows of one that fails are never read.
  for (const model::Predicate& predicate : read_.filter) {
    if (predicate.column->kind != schema::ColumnKind::kPartitionKey) continue;
    skips_rest_ = skips_rest_ || !model::holds(predicate, key_values_[predicate.column->position]);
  }
  return {};
}

void PartitionScan::follow(std::unique_ptr<storage::Cursor> cursor, BytesView upper) {
  cursor_ = std::move(cursor);
  followed_upper_ = upper;
}

storage::Cursor& PartitionScan::skip_to(BytesView lower) {
  if (cursor_->valid() && cursor_->key() < lower) cursor_->next();
  if (cursor_->valid() && cursor_->key() < lower) cursor_->seek(lower, *followed_upper_);
  return *cursor_;
}

void PartitionScan::seek(BytesView lower, BytesView upper, bool backwards) {
  if (followed_upper_) {
    skip_to(lower);
    return;
  }
  if (!cursor_) cursor_ = view_.cursor(Family::kLive, storage::Reach::kPrefix);
  backwards ? cursor_->seek_last(lower, upper) : cursor_->seek(lower, upper);
}

bool PartitionScan::inside(BytesView upper) const {
  return cursor_->valid() && (!followed_upper_ || cursor_->key() < upper);
}

Result<> PartitionScan::load_head() {
  deletions_.clear();
  hidden_.clear();
  has_statics_ = false;
  if (unswept_ == nullptr && table_.static_size == 0) return {};
  const Bytes upper = concat(prefix_, kRowTag);
  seek(prefix_, upper, false);
  if (inside(upper) && cursor_->key()[prefix_.size()] == kHeadTag) {
    TRY(deletions_.add_encoded(cursor_->value()));
    if (unswept_ != nullptr) hidden_ = unswept_->wholly_hidden(prefix_, deletions_);
    cursor_->next();
  }
  if (inside(upper)) {
    TRY(load_row(statics_, upper, false));
    has_statics_ = statics_.finish(false);
    if (statics_.dead_records() > 0) note_waste(statics_);
  }
  return cursor_->status();
}

Result<> PartitionScan::load_row(RowLoader& loader, BytesView upper, bool backwards) {
  const BytesView place = TRY(loader.begin(cursor_->key().substr(prefix_.size()), deletions_));
  do {
    ++keys_read;
    TRY(loader.add(cursor_->key().substr(prefix_.size()), cursor_->value(), true));
    backwards ? cursor_->previous() : cursor_->next();
  } while (inside(upper) && cursor_->key().substr(prefix_.size()).starts_with(place));
  return cursor_->status();
}

Result<PartitionScan::Outcome> PartitionScan::scan(std::span<const model::Slice> slices) {
  if (skips_rest_) return Outcome::kFinished;
  if (!head_loaded_) TRY(load_head());
  head_loaded_ = true;
  std::vector<model::Slice> visible;
  if (!hidden_.empty()) slices = visible = model::without(slices, hidden_);
  for (std::size_t i = 0; i < slices.size() && !skips_rest_; ++i) {
    const Outcome outcome = TRY(scan_slice(slices[read_.reversed ? slices.size() - 1 - i : i]));
    if (outcome != Outcome::kFinished) return outcome;
  }
  if (has_rows_ || !has_statics_ || !read_.static_only_rows) return Outcome::kFinished;
  has_rows_ = true;
  key_values_.resize(table_.partition_key_size);
  model::RowView statics{.static_only = true};
  return offer(statics);
}

bool PartitionScan::is_one_row(const model::Slice& slice) const {
  if (has_elements_ || followed_upper_ || slice.end.size() != slice.start.size() + 1) return false;
  if (!slice.end.starts_with(slice.start) || slice.end.back() != '\xFF') return false;
  return model::is_whole_key(table_, slice.start);
}

Result<PartitionScan::Outcome> PartitionScan::get_row(BytesView clustering_key) {
  const Bytes key = concat(concat(prefix_, kRowTag), clustering_key);
  const BytesView place = BytesView(key).substr(prefix_.size());
  Bytes value;
  ++keys_read;
  if (!TRY(view_.get(Family::kLive, key, value))) return Outcome::kFinished;
  TRY(row_.begin(place, deletions_));
  TRY(row_.add(place, value, false));
  return offer_row(false);
}

Result<PartitionScan::Outcome> PartitionScan::scan_slice(const model::Slice& slice) {
  const bool backwards = read_.reversed;
  model::Slice left = slice;
  if (reached_ && backwards) left.end = std::min(left.end, *reached_);
  if (reached_ && !backwards) left.start = std::max(left.start, model::after_prefix(*reached_));
  if (left.empty()) return Outcome::kFinished;
  if (keys_read >= budget) return Outcome::kPaused;
  if (is_one_row(left)) return get_row(left.start);

  const Bytes rows = concat(prefix_, kRowTag);
  const Bytes upper = concat(rows, left.end);
  seek(concat(rows, left.start), upper, backwards);
  while (inside(upper)) {
    if (keys_read >= budget) return Outcome::kPaused;
    if (has_elements_) {
      TRY(load_row(row_, upper, backwards));
    } else {
      // The row is offered straight from the cursor, which moves only if more are wanted.
      const BytesView suffix = cursor_->key().substr(prefix_.size());
      ++keys_read;
      TRY(row_.begin(suffix, deletions_));
      TRY(row_.add(suffix, cursor_->value(), false));
    }
    if (offer_row(backwards) == Outcome::kStopped) return Outcome::kStopped;
    if (skips_rest_) return Outcome::kFinished;
    if (!has_elements_) backwards ? cursor_->previous() : cursor_->next();
  }
  TRY(cursor_->status());
  return Outcome::kFinished;
}

PartitionScan::Outcome PartitionScan::offer_row(bool backwards) {
  const bool live = row_.finish(backwards);
  if (row_.dead_records() > 0) note_waste(row_);
  // The key of a dropped column's element is no row, and may come before its row's record.
  if (!live && !has_elements_ && !row_.has_row_record()) return Outcome::kFinished;
  overwrite(reached_ ? *reached_ : reached_.emplace(), row_.place().substr(1));
  if (!live) return Outcome::kFinished;
  has_rows_ = true;
  key_values_.resize(table_.partition_key_size + table_.clustering_size);
  BytesView* next = key_values_.data() + table_.partition_key_size;
  for (const BytesView value : row_.clustering_values()) *next++ = value;
  model::RowView row{.clustering_key = *reached_, .cells = row_.cells()};
  return offer(row);
}

PartitionScan::Outcome PartitionScan::offer(model::RowView& row) {
  row.token = token_;
  row.partition_key = partition_key_;
  row.key_values = key_values_;
  if (has_statics_) row.statics = statics_.cells();
  if (!read_.filter.empty() && !model::matches(table_, read_.filter, row)) return Outcome::kFinished;
  ++rows_matched;
  const model::RowSink::Next next = sink_.accept(row);
  skips_rest_ = next != model::RowSink::Next::kRow;
  return next == model::RowSink::Next::kStop ? Outcome::kStopped : Outcome::kFinished;
}

void PartitionScan::note_waste(const RowLoader& loader) {
  waste.dead_range.cover(concat(prefix_, loader.place()));
  waste.dead_records += loader.dead_records();
}

}  // namespace sibila::replica
