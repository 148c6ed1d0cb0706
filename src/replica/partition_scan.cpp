#include "replica/partition_scan.h"

#include <algorithm>

#include "store/merge/live_stretch.h"

namespace sibila::replica {

using Direction = store::Cursor::Direction;

PartitionScan::PartitionScan(const model::Read& read, model::RowSink& sink, store::Snapshot& snapshot)
    : read_(read),
      table_(*read.table),
      sink_(sink),
      snapshot_(snapshot),
      clustering_(table_),
      reader_(read, keys_read),
      statics_(table_, read.now),
      row_(table_, read.now) {}

Result<> PartitionScan::enter(const store::Key& partition) {
  if (std::exchange(has_entered_, true) && same_partition(partition, partition_.key())) return {};
  partition_ = partition.with({});
  const BytesView key = partition_.partition;
  key_values_.resize(table_.partition_key_size + table_.clustering_size);
  if (table_.partition_key_size == 1) {
    key_values_.front() = key;
  } else if (const auto values = ring::split_partition_key(key, table_.partition_key_size)) {
    std::ranges::copy(*values, key_values_.begin());
  } else {
    return damaged("partition key");
  }
  are_statics_loaded_ = has_statics_ = false;
  has_rows_ = read_.after && read_.after->partition_key == key;
  reached_ = has_rows_ ? read_.after->clustering_key : std::nullopt;
  skips_rest_ = has_rows_ && !reached_;
  // A key is tested once for its partition, so that the rows of one that fails are never read.
  for (const model::Predicate& predicate : read_.filter) {
    if (predicate.column->kind != schema::ColumnKind::kPartitionKey) continue;
    skips_rest_ = skips_rest_ || !model::holds(predicate, key_values_[predicate.column->position]);
  }
  return {};
}

store::Cursor& PartitionScan::cursor() {
  return cursor_ ? *cursor_ : cursor_.emplace(snapshot_, table_.generation, read_.projection);
}

void PartitionScan::let_go() {
  cursor_.reset();
  row_cursor_.reset();
  reader_.forget_cursor();
  is_following_ = false;
}

Result<store::Cursor*> PartitionScan::follow(const store::Key& lower, const store::Key& upper) {
  is_following_ = true;
  TRY(cursor().open(lower, upper));
  return &*cursor_;
}

Result<> PartitionScan::advance_to(const store::Key& target) {
  const auto is_behind = [&] { return cursor_->is_valid() && cursor_->key() < target; };
  if (!is_behind()) return {};
  TRY(cursor_->next());
  return is_behind() ? cursor_->seek(target) : Result<>();
}

Result<> PartitionScan::leave() {
  return advance_to(partition_.key().with(store::kEndOfPartition));
}

Result<> PartitionScan::seek(BytesView lower, bool backwards) {
  const store::Key partition = partition_.key();
  if (is_following_) return advance_to(partition.with(lower));
  return cursor().open(partition.with(lower), partition.with(upper_),
                       backwards ? Direction::kBackwards : Direction::kForwards);
}

bool PartitionScan::is_inside() const {
  if (!cursor_->is_valid()) return false;
  const store::Key& key = cursor_->key();
  return !is_following_ ||
         (same_partition(key, partition_.key()) && store::compare_bytes(key.suffix, upper_) < 0);
}

Result<> PartitionScan::load_statics() {
  upper_.assign(1, kRowTag);
  TRY(seek(static_place(), false));
  if (!is_inside()) return {};
  TRY(reader_.load(*cursor_, statics_));
  has_statics_ = statics_.finish();
  return {};
}

Result<PartitionScan::Outcome> PartitionScan::scan(std::span<const model::Slice> slices) {
  if (skips_rest_) return Outcome::kFinished;
  if (table_.static_size != 0 && !are_statics_loaded_) TRY(load_statics());
  are_statics_loaded_ = true;
  for (std::size_t i = 0; i < slices.size() && !skips_rest_; ++i) {
    const Outcome outcome = TRY(scan_slice(slices[read_.reversed ? slices.size() - 1 - i : i]));
    if (outcome != Outcome::kFinished) return outcome;
  }
  if (has_rows_ || !has_statics_ || !read_.static_only_rows) return Outcome::kFinished;
  has_rows_ = true;
  model::RowView statics = start_row();
  statics.key_values = statics.key_values.first(table_.partition_key_size);
  statics.static_only = true;
  return offer(statics);
}

Result<PartitionScan::Outcome> PartitionScan::scan_slice(const model::Slice& slice) {
  const bool backwards = read_.reversed;
  lower_.assign(1, kRowTag).append(slice.start);
  upper_.assign(1, kRowTag).append(slice.end);
  if (reached_ && backwards) upper_ = std::min(upper_, row_place(*reached_));
  if (reached_ && !backwards) lower_ = std::max(lower_, model::after_prefix(row_place(*reached_)));
  if (lower_ >= upper_) return Outcome::kFinished;
  if (keys_read >= budget) return Outcome::kPaused;

  TRY(seek(lower_, backwards));
  while (is_inside()) {
    if (keys_read >= budget) return Outcome::kPaused;
    const Outcome outcome = TRY(!table_.has_multi_cell_columns ? take_simple_rows()
                                : backwards                    ? take_row_with_elements_backwards()
                                                               : take_row_with_elements());
    if (outcome != Outcome::kFinished || skips_rest_) return outcome;
  }
  return Outcome::kFinished;
}

Result<PartitionScan::Outcome> PartitionScan::take_simple_rows() {
  if (!table_.dropped_columns.empty()) return take_simple_row();
  Outcome outcome = Outcome::kFinished;
  model::RowView row = start_row();
  const bool needs_clustering = read_.projection == nullptr || read_.projection->needs_clustering;
  store::LiveRows* offered = nullptr;
  const auto offer_live = [&](store::LiveRows& rows) {
    offered = &rows;
    row.cells = rows.cells();
    if (needs_clustering) set_clustering(row, rows.suffix().substr(1), {});
    outcome = offer(row);
    return !skips_rest_;
  };
  Result<std::size_t> taken =
      cursor_->visit_live_rows(read_.now, read_.reversed ? lower_ : upper_, budget - keys_read, offer_live);
  // Even if it then failed to reach the next row, these must not be offered again.
  if (offered != nullptr) {
    has_rows_ = true;
    note_reached(offered->suffix());
  }
  keys_read += TRY(std::move(taken));
  return offered != nullptr ? outcome : take_simple_row();
}

// The row is offered straight from the cursor's pages.
Result<PartitionScan::Outcome> PartitionScan::take_simple_row() {
  ++keys_read;
  const BytesView suffix = cursor_->key().suffix;
  const store::Record& record = *TRY(cursor_->record());
  // Only a row's own record has a marker.
  const BytesView place = record.marker ? suffix : TRY(place_in(table_, suffix));
  row_.begin_at(place, false);
  if (place.size() != suffix.size()) return pass_unknown_elements();
  const bool may_be_seen = TRY(row_.add(suffix, record));
  const Outcome outcome = offer_row();
  if (outcome == Outcome::kFinished && !skips_rest_)
    TRY(may_be_seen ? cursor_->next() : cursor_->pass_dead(read_.now));
  return outcome;
}

// Those of a collection that has been dropped, or added since the read was planned. Backwards, their row's
// own record is yet to come.
Result<PartitionScan::Outcome> PartitionScan::pass_unknown_elements() {
  const Bytes beyond = concat(row_.place(), read_.reversed ? '\0' : '\xFF');
  TRY(cursor_->seek(partition_.key().with(beyond)));
  reached_ = (read_.reversed ? BytesView(beyond) : row_.place()).substr(1);
  return Outcome::kFinished;
}

Result<PartitionScan::Outcome> PartitionScan::take_row_with_elements() {
  TRY(reader_.load(*cursor_, row_));
  return offer_row();
}

Result<PartitionScan::Outcome> PartitionScan::take_row_with_elements_backwards() {
  const store::Position start(partition_.key().with(TRY(place_in(table_, cursor_->key().suffix))));
  while (TRY(cursor_->record())->live_until() <= read_.now) {
    ++keys_read;
    TRY(cursor_->pass_dead(read_.now));
    if (cursor_->is_valid() && cursor_->key().suffix.starts_with(start.suffix)) continue;
    reached_ = start.suffix.substr(1);
    return Outcome::kFinished;
  }
  if (!row_cursor_)
    row_cursor_ = std::make_unique<store::Cursor>(snapshot_, table_.generation, read_.projection);
  TRY(row_cursor_->open(start.key(), start.key().with(model::after_prefix(start.suffix))));
  if (!row_cursor_->is_valid()) return damaged("row");
  TRY(reader_.load(*row_cursor_, row_));
  const Outcome outcome = offer_row();
  if (outcome == Outcome::kFinished && !skips_rest_) TRY(cursor_->seek(start.key()));
  return outcome;
}

PartitionScan::Outcome PartitionScan::offer_row() {
  note_reached(row_.place());
  if (!row_.finish()) return Outcome::kFinished;
  model::RowView row = start_row();
  row.cells = row_.cells();
  set_clustering(row, *reached_, row_.originals());
  has_rows_ = true;
  return offer(row);
}

model::RowView PartitionScan::start_row() const {
  return {.token = partition_.token,
          .partition_key = partition_.partition,
          .key_values = key_values_,
          .statics = has_statics_ ? statics_.cells() : std::span<const model::CellView>()};
}

void PartitionScan::note_reached(BytesView place) {
  overwrite(reached_ ? *reached_ : reached_.emplace(), place.substr(1));
}

void PartitionScan::set_clustering(model::RowView& row, BytesView key, BytesView originals) {
  row.clustering_key = key;
  clustering_.decode(key, originals, std::span(key_values_).subspan(table_.partition_key_size));
}

PartitionScan::Outcome PartitionScan::offer(const model::RowView& row) {
  if (!read_.filter.empty() && !model::matches(table_, read_.filter, row)) return Outcome::kFinished;
  ++rows_matched;
  const model::RowSink::Next next = sink_.accept(row);
  skips_rest_ = next != model::RowSink::Next::kRow;
  return next == model::RowSink::Next::kStop ? Outcome::kStopped : Outcome::kFinished;
}

}  // namespace sibila::replica
