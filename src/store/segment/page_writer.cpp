#include "store/segment/page_writer.h"

#include <algorithm>

namespace sibila::store {

[[gnu::always_inline]] inline void PageWriter::add_string(StringsWriter& strings, BytesView string) {
  strings.add(string);
  bytes_ += string.size();
  if (string.size() > 2 * sizeof(std::uint64_t)) long_bytes_ += string.size();
}

void PageWriter::add(const Key& key, const Record& record, std::span<const std::size_t> outside) {
  const std::size_t entry = size();
  SIBILA_CHECK(entry < kMostEntriesInPage);
  const auto order = entry == 0 ? std::strong_ordering::greater : compare_partitions(key, last_.key());
  SIBILA_CHECK(order > 0 || (order == 0 && compare_bytes(key.suffix, last_.suffix) > 0));
  if (order > 0) {
    last_ = key;
    last_partition_start_ = entry;
    tokens_.push_back(key.token);
    add_string(partitions_, key.partition);
    ends_.emplace_back();
  } else {
    overwrite(last_.suffix, key.suffix);
  }
  ends_.back() = static_cast<std::int64_t>(entry + 1);
  add_string(suffixes_, key.suffix);
  const model::Stamp shared = shared_stamp(record);
  stamps_.add(shared);
  if (record.marker) markers_.set(entry);
  add_string(originals_, record.originals);

  auto column = columns_.begin();
  for (std::size_t i = 0; i < record.cells.size(); ++i, ++column) {
    const Cell& cell = record.cells[i];
    while (column != columns_.end() && column->id < cell.column) ++column;
    if (column == columns_.end() || column->id != cell.column)
      column = columns_.insert(column, Column{.id = cell.column});
    if (cell.stamp != shared) {
      column->own_stamps.set(column->cells.count());
      column->stamps.add(cell.stamp, shared.timestamp);
    }
    column->cells.set(entry);
    const bool is_outside = !outside.empty() && outside.front() == i;
    if (is_outside) outside = outside.subspan(1);
    column->kinds.push_back(static_cast<std::int64_t>(cell.kind) | (is_outside ? kIsOutside : 0));
    cell.has_value() ? add_string(column->values, cell.value) : column->values.add_unused();
  }
}

void PageWriter::finish(Bytes& out, Codec codec, BytesView filter) {
  const std::size_t entries = size();
  SIBILA_CHECK(entries > 0);
  std::erase_if(columns_, [](const Column& column) { return column.cells.count() == 0; });
  append_varint(out, entries);
  append_varint(out, tokens_.size());
  append_varint(out, columns_.size());
  encode_integers(out, tokens_);
  partitions_.encode(out, codec);
  encode_integers(out, ends_);
  suffixes_.encode(out, codec);
  stamps_.encode(out);
  markers_.encode(out, entries);
  originals_.encode(out, codec);
  for (Column& column : columns_) {
    append_varint(out, column.id);
    column.cells.encode(out, entries);
    encode_integers(out, column.kinds);
    column.own_stamps.encode(out, column.cells.count());
    if (column.stamps.count() != 0) column.stamps.encode(out);
    column.values.encode(out, codec);

    column.cells = column.own_stamps = {};
    column.kinds.clear();
    column.stamps.clear();
    column.values.clear();
  }
  append_sized(out, filter);

  last_partition_start_ = bytes_ = long_bytes_ = 0;
  tokens_.clear();
  ends_.clear();
  stamps_.clear();
  markers_ = {};
  for (StringsWriter* strings : {&partitions_, &suffixes_, &originals_}) strings->clear();
}

}  // namespace sibila::store
