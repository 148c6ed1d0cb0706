#include "replica/partition_scan.h"

#include <algorithm>

#include "ring/partition_key.h"

namespace sibila::replica {
namespace {

using Direction = store::Cursor::Direction;

void assign_row_place(Bytes& place, BytesView clustering_key) {
  place.resize_and_overwrite(1 + clustering_key.size(), [&](char* data, std::size_t /*room*/) {
    data[0] = kRowTag;
    copy_bytes(data + 1, clustering_key);
    return 1 + clustering_key.size();
  });
}

}  // namespace

PartitionScan::PartitionScan(const model::Read& read, model::RowSink& sink, store::Snapshot& snapshot)
    : read_(read),
      table_(*read.table),
      sink_(sink),
      snapshot_(snapshot),
      batch_size_(std::clamp<std::size_t>(read.expected_rows, 1, store::LiveRows::kMostRows)),
      key_values_(table_.partition_key_size + table_.clustering_size),
      clustering_(table_),
      reader_(read, keys_read),
      statics_(table_, read.now),
      row_(table_, read.now, read.shows_markers) {}

Result<> PartitionScan::enter(const store::Key& partition) {
  if (std::exchange(has_entered_, true) && same_partition(partition, partition_)) return {};
  partition_key_.assign(partition.partition);
  const BytesView key = partition_key_.view();
  partition_ = {partition.token, key};
  if (!ring::split_partition_key(key, key_values().first(table_.partition_key_size)))
    return damaged("partition key");
  are_statics_loaded_ = has_statics_ = false;
  has_rows_ = read_.after && read_.after->partition_key == key;
  has_reached_ = false;
  if (has_rows_ && read_.after->clustering_key) note_reached(*read_.after->clustering_key);
  skips_rest_ = has_rows_ && !has_reached_;
  // A key is tested once for its partition, so that the rows of one that fails are never read.
  for (const model::Predicate& predicate : read_.filter) {
    if (predicate.column->kind != schema::ColumnKind::kPartitionKey) continue;
    skips_rest_ = skips_rest_ || !model::holds(predicate, key_values_[predicate.column->position]);
  }
  return {};
}

void PartitionScan::Workspace::clear() {
  cursor.detach();
  batches.release_large_buffers();
}

void PartitionScan::borrow_workspace() {
  if (work_) return;
  work_ = Pool<Workspace>::take();
  cursor().attach(snapshot_, table_.generation, read_.projection);
}

void PartitionScan::let_go() {
  work_.reset();
  row_cursor_.reset();
  reader_.forget_cursor();
  is_following_ = false;
}

Result<store::Cursor*> PartitionScan::follow(const store::Key& lower, const store::Key& upper) {
  is_following_ = true;
  borrow_workspace();
  TRY(cursor().open(lower, upper));
  return &cursor();
}

Result<> PartitionScan::advance_to(const store::Key& target) {
  const auto is_behind = [&] { return cursor().is_valid() && cursor().key() < target; };
  if (!is_behind()) return {};
  TRY(cursor().next());
  return is_behind() ? cursor().seek(target) : Result<>();
}

Result<> PartitionScan::leave() {
  return advance_to(partition_.with(store::kEndOfPartition));
}

Result<> PartitionScan::seek(BytesView lower, bool backwards) {
  if (is_following_) return advance_to(partition_.with(lower));
  return cursor().open(partition_.with(lower), partition_.with(work_->upper),
                       backwards ? Direction::kBackwards : Direction::kForwards);
}

bool PartitionScan::is_inside() const {
  if (!cursor().is_valid()) return false;
  const store::Key& key = cursor().key();
  return !is_following_ ||
         (same_partition(key, partition_) && store::compare_bytes(key.suffix, work_->upper) < 0);
}

Result<> PartitionScan::load_statics() {
  work_->upper.assign(1, kRowTag);
  TRY(seek(static_place(), false));
  if (!is_inside()) return {};
  TRY(reader_.load(cursor(), statics_));
  has_statics_ = statics_.finish();
  return {};
}

Result<PartitionScan::Outcome> PartitionScan::scan(std::span<const model::Slice> slices) {
  if (skips_rest_) return Outcome::kFinished;
  borrow_workspace();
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
  Bytes& lower = work_->lower;
  Bytes& upper = work_->upper;
  assign_row_place(lower, slice.start);
  assign_row_place(upper, slice.end);
  if (has_reached_ && backwards) upper = std::min(upper, row_place(reached_.view()));
  if (has_reached_ && !backwards) lower = std::max(lower, model::after_prefix(row_place(reached_.view())));
  if (store::compare_bytes(lower, upper) >= 0) return Outcome::kFinished;
  if (keys_read >= budget) return Outcome::kPaused;

  TRY(seek(lower, backwards));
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
  if (!table_.dropped_columns.empty() || read_.shows_markers) return take_simple_row();
  store::LiveRows& rows = work_->live_rows;
  TRY(cursor().load_live_rows(read_.now, read_.reversed ? work_->lower : work_->upper,
                              std::min(batch_size_, budget - keys_read), rows));
  if (rows.size() == 0) return take_simple_row();

  using Next = model::RowSink::Next;
  // No value may be left that points into an earlier row's page.
  std::ranges::fill(key_values().subspan(table_.partition_key_size), BytesView());
  const model::RowBatch batch = work_->batches.make(read_, start_row(), rows);
  const model::RowSink::Taken taken =
      batch.rows.empty() ? model::RowSink::Taken() : sink_.accept_batch(batch);
  skips_rest_ = taken.next != Next::kRow;
  const std::size_t passed = skips_rest_ ? batch.rows[taken.rows - 1] + std::size_t{1} : rows.size();
  batch_size_ = skips_rest_ ? passed : std::min(2 * batch_size_, store::LiveRows::kMostRows);
  rows_matched += taken.rows;
  keys_read += passed;
  has_rows_ = true;
  // Even if it then fails to reach the next row, these must not be offered again.
  cursor().move_to_nth_row(passed - 1);
  note_reached(cursor().key().suffix.substr(1));
  if (!skips_rest_) TRY(cursor().next());
  return taken.next == Next::kStop ? Outcome::kStopped : Outcome::kFinished;
}

// The row is offered straight from the cursor's pages.
Result<PartitionScan::Outcome> PartitionScan::take_simple_row() {
  ++keys_read;
  const BytesView suffix = cursor().key().suffix;
  const store::Record& record = *TRY(cursor().record());
  // Only a row's own record has a marker.
  const BytesView place = record.marker ? suffix : TRY(place_in(table_, suffix));
  row_.begin_at(place, false);
  if (place.size() != suffix.size()) return pass_unknown_elements();
  const bool may_be_seen = TRY(row_.add(suffix, record));
  const Outcome outcome = offer_row();
  if (outcome == Outcome::kFinished && !skips_rest_)
    TRY(may_be_seen ? cursor().next() : cursor().pass_dead(read_.now));
  return outcome;
}

// Those of a collection that has been dropped, or added since the read was planned. Backwards, their row's
// own record is yet to come.
Result<PartitionScan::Outcome> PartitionScan::pass_unknown_elements() {
  const Bytes beyond = concat(row_.place(), read_.reversed ? '\0' : '\xFF');
  TRY(cursor().seek(partition_.with(beyond)));
  note_reached((read_.reversed ? BytesView(beyond) : row_.place()).substr(1));
  return Outcome::kFinished;
}

Result<PartitionScan::Outcome> PartitionScan::take_row_with_elements() {
  TRY(reader_.load(cursor(), row_));
  return offer_row();
}

Result<PartitionScan::Outcome> PartitionScan::take_row_with_elements_backwards() {
  const store::Position start(partition_.with(TRY(place_in(table_, cursor().key().suffix))));
  while (TRY(cursor().record())->live_until() <= read_.now) {
    ++keys_read;
    TRY(cursor().pass_dead(read_.now));
    if (cursor().is_valid() && cursor().key().suffix.starts_with(start.suffix)) continue;
    note_reached(BytesView(start.suffix).substr(1));
    return Outcome::kFinished;
  }
  if (!row_cursor_)
    row_cursor_ = std::make_unique<store::Cursor>(snapshot_, table_.generation, read_.projection);
  TRY(row_cursor_->open(start.key(), start.key().with(model::after_prefix(start.suffix))));
  if (!row_cursor_->is_valid()) return damaged("row");
  TRY(reader_.load(*row_cursor_, row_));
  const Outcome outcome = offer_row();
  if (outcome == Outcome::kFinished && !skips_rest_) TRY(cursor().seek(start.key()));
  return outcome;
}

PartitionScan::Outcome PartitionScan::offer_row() {
  note_reached(row_.place().substr(1));
  if (!row_.finish()) return Outcome::kFinished;
  model::RowView row = start_row();
  row.cells = row_.cells();
  row.clustering_key = reached_.view();
  clustering_.decode(row.clustering_key, row_.originals(), key_values().subspan(table_.partition_key_size));
  has_rows_ = true;
  return offer(row);
}

model::RowView PartitionScan::start_row() {
  return {.token = partition_.token,
          .partition_key = partition_.partition,
          .key_values = key_values(),
          .statics = has_statics_ ? statics_.cells() : std::span<const model::CellView>()};
}

void PartitionScan::note_reached(BytesView clustering_key) {
  reached_.assign(clustering_key);
  has_reached_ = true;
}

PartitionScan::Outcome PartitionScan::offer(const model::RowView& row) {
  if (!read_.filter.empty() && !model::matches(table_, read_.filter, row)) return Outcome::kFinished;
  ++rows_matched;
  const model::RowSink::Next next = sink_.accept(row);
  skips_rest_ = next != model::RowSink::Next::kRow;
  return next == model::RowSink::Next::kStop ? Outcome::kStopped : Outcome::kFinished;
}

}  // namespace sibila::replica
