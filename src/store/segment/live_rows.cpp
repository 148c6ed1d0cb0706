#include "store/segment/live_rows.h"

#include "store/record_bytes.h"

namespace sibila::store {
namespace {

/// So that a batch stays in the processor's nearest caches.
constexpr std::size_t kMostCellsInBatch = 1024;
constexpr auto kPlainValue = static_cast<std::int64_t>(Cell::Kind::kValue);

}  // namespace

void LiveRows::start(Seconds now, const model::Projection* wanted, std::size_t most) {
  now_ = now;
  wanted_ = wanted;
  needs_suffixes_ = wanted == nullptr || wanted->needs_clustering;
  most_ = std::min(most, kMostRows);
  size_ = 0;
  columns_.clear();
}

void LiveRows::lay_out() {
  const std::size_t stretches = 1 + columns_.size();
  if (most_ * stretches > kMostCellsInBatch) most_ = std::max<std::size_t>(kMostCellsInBatch / stretches, 1);
  if (const std::size_t cells = most_ * stretches; values_.size() < cells) {
    values_.resize(cells);
    times_.resize(cells);
    scratch_.resize(cells);
  }
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    columns_[i].values = values_.data() + (i + 1) * most_;
    columns_[i].times = times_.data() + (i + 1) * most_;
  }
}

bool LiveRows::choose_columns(const Page& page) {
  stored_.clear();
  mixed_.clear();
  for (const Page::Column& column : page.columns_) {
    if (!is_wanted(column.id)) continue;
    if (!column.values.expand()) return false;
    columns_.push_back({column.id});
    stored_.push_back(&column);
    if (!column.kinds.is_all(kPlainValue)) mixed_.push_back(&column);
  }
  lay_out();
  return true;
}

bool LiveRows::needs_record(std::size_t entry) const {
  return std::ranges::any_of(mixed_, [&](const Page::Column* column) {
    const std::optional<std::size_t> cell = column->cells.rank(entry);
    if (!cell) return false;
    const std::int64_t kind = column->kinds[*cell];
    return kind == static_cast<std::int64_t>(Cell::Kind::kCounter) || kind < 0 || kind >= kIsOutside;
  });
}

void LiveRows::load(const Page& page, std::size_t first, std::size_t count, bool backwards) {
  most_ = std::min(most_, count);
  if (most_ == 0 || !page.markers_.rank(first) || !page.originals_.is_all_empty() || !choose_columns(page))
    return;
  const std::size_t step = backwards ? -1 : 1;
  const Stamps stamps = page.stamps_;
  const bool are_all_plain = page.markers_.is_full() && mixed_.empty();
  const std::span<Times> times(times_.data(), most_);
  const Seconds now = now_;
  std::size_t size = 0;
  for (std::size_t entry = first; size < times.size(); entry += step) {
    const model::Stamp stamp = stamps.get(entry);
    if (stamp.expires_at <= now || (!are_all_plain && (!page.markers_.rank(entry) || needs_record(entry))))
      break;
    times[size++] = {stamp.timestamp, stamp.expires_at};
  }
  size_ = size;
  if (needs_suffixes_) page.suffixes_.get_many(first, backwards, {values_.data(), size_}, scratch_.data());
  for (std::size_t i = 0; i < columns_.size(); ++i) load_column(i, first, backwards);
}

void LiveRows::load_column(std::size_t index, std::size_t first, bool backwards) {
  const Page::Column& stored = *stored_[index];
  model::RowBatch::Column& column = columns_[index];
  StringRoom* const scratch = scratch_.data() + (index + 1) * most_;
  if (stored.cells.is_full() && stored.own_stamps.count() == 0 && stored.kinds.is_all(kPlainValue)) {
    column.times = times_.data();
    return stored.values.get_many(first, backwards, {column.values, size_}, scratch);
  }
  for (std::size_t row = 0; row < size_; ++row) {
    column.values[row].reset();
    const std::optional<std::size_t> cell = stored.cells.rank(backwards ? first - row : first + row);
    if (!cell || stored.kinds[*cell] != kPlainValue) continue;
    Times& times = column.times[row] = times_[row];
    if (const std::optional<std::size_t> own = stored.own_stamps.rank(*cell)) {
      const model::Stamp stamp = stored.stamps.get(*own, times.timestamp);
      times = {stamp.timestamp, stamp.expires_at};
    }
    if (now_ < times.expires_at) column.values[row] = stored.values.get(*cell, scratch[row]);
  }
}

void LiveRows::choose_columns(BytesView record) {
  for (RecordReader reader(record); !reader.at_end();) {
    if (const schema::ColumnId id = reader.take_cell().column; is_wanted(id)) columns_.push_back({id});
  }
  lay_out();
}

// The first row decides which columns there are. A later one with a live cell in another ends the batch.
bool LiveRows::add(BytesView suffix, BytesView record) {
  RecordReader reader(record);
  const model::Stamp* marker = reader.marker();
  if (size_ == most_ || marker == nullptr || marker->expires_at <= now_ || !reader.originals().empty())
    return false;
  if (size_ == 0) choose_columns(record);
  const std::size_t row = size_;
  const model::RowBatch::Column* column = columns_.data();
  const model::RowBatch::Column* const end = column + columns_.size();
  while (!reader.at_end()) {
    const Cell cell = reader.take_cell();
    if (!cell.is_live(now_)) continue;
    for (; column != end && column->id < cell.column; ++column) column->values[row].reset();
    if (column == end || column->id != cell.column) {
      if (is_wanted(cell.column)) return false;
      continue;
    }
    if (cell.kind != Cell::Kind::kValue) return false;
    column->values[row].emplace(cell.value);
    column->times[row] = {cell.stamp.timestamp, cell.stamp.expires_at};
    ++column;
  }
  if (!reader.ok()) return false;
  for (; column != end; ++column) column->values[row].reset();
  values_[row].emplace(suffix);
  ++size_;
  return true;
}

}  // namespace sibila::store
