#include "store/segment/page.h"

#include "base/prefetch.h"
#include "store/checksum.h"

namespace sibila::store {

static_assert(kChecksumSize >= Integers::kPadding, "The checksum is the padding of the last column");

Page::Column::Column(ByteReader& reader, std::size_t entries)
    : id(static_cast<schema::ColumnId>(reader.take_varint())),
      cells(reader, entries),
      kinds(reader, cells.count()),
      own_stamps(reader, cells.count()),
      stamps(own_stamps.count() != 0 ? Stamps(reader, own_stamps.count()) : Stamps()),
      values(reader, cells.count()) {}

PagePtr Page::parse(Bytes block, std::vector<Part>* parts) {
  if (block.size() < kChecksumSize) return nullptr;
  auto page = std::make_shared<Page>();
  page->block_ = std::move(block);
  return page->read_parts(parts) ? page : nullptr;
}

PagePtr Page::parse_bare(BytesView bytes) {
  Bytes block;
  block.reserve(bytes.size() + kChecksumSize);
  block.append(bytes).append(kChecksumSize, '\0');
  return parse(std::move(block));
}

bool Page::read_parts(std::vector<Part>* parts) {
  ByteReader reader(BytesView(block_).substr(0, block_.size() - kChecksumSize));
  memory_ = sizeof(Page) + block_.capacity();
  std::size_t unnoted = block_.size();
  const auto note = [&](const char* name, const Strings* strings, schema::ColumnId column = 0) {
    if (strings != nullptr) memory_ += strings->expanded_size();
    const std::size_t bytes = unnoted - reader.rest().size();
    unnoted -= bytes;
    if (parts != nullptr)
      parts->push_back({name, column, strings != nullptr ? strings->describe() : "", bytes});
  };

  size_ = reader.take_varint();
  partition_count_ = reader.take_varint();
  const std::uint64_t column_count = reader.take_varint();
  constexpr std::size_t kSmallestColumn = 7;
  if (size_ > kMostEntriesInPage || partition_count_ == 0 || partition_count_ > size_ ||
      column_count > reader.rest().size() / kSmallestColumn) {
    return false;
  }
  note("headers and checksums", nullptr);
  tokens_ = Integers(reader, partition_count_);
  partitions_ = Strings(reader, partition_count_);
  ends_ = Integers(reader, partition_count_);
  note("partition keys", &partitions_);
  suffixes_ = Strings(reader, size_);
  note("clustering keys", &suffixes_);
  stamps_ = Stamps(reader, size_);
  markers_ = Bitmap(reader, size_);
  note("write times and expiries", nullptr);
  originals_ = Strings(reader, size_);
  note("keys as written", &originals_);
  columns_.reserve(column_count);
  memory_ += column_count * sizeof(Column);
  for (std::size_t i = 0; i < column_count && reader.ok(); ++i) {
    const Column& column = columns_.emplace_back(reader, size_);
    if (i > 0 && column.id <= columns_[i - 1].id) return false;
    note("", &column.values, column.id);
  }
  filter_ = reader.take_sized();
  note("filters", nullptr);
  return reader.ok() && reader.at_end() && are_ends_sound() && partitions_.expand() && suffixes_.expand() &&
         originals_.expand();
}

bool Page::are_ends_sound() const {
  std::int64_t last = 0;
  for (std::size_t i = 0; i < partition_count_; ++i) {
    if (ends_[i] <= last) return false;
    last = ends_[i];
  }
  return static_cast<std::size_t>(last) == size_;
}

void Page::prefetch() const {
  constexpr std::size_t kMostColumns = 8;
  // A search starts in the keys, which come first. A small block is fetched whole.
  constexpr std::size_t kMostBytes = 2048;
  prefetch_bytes(block_.data(), block_.size() <= kMostBytes ? block_.size() : 1);
  for (const Column& column : std::span(columns_).first(std::min(columns_.size(), kMostColumns))) {
    __builtin_prefetch(&column.id);
    __builtin_prefetch(&column.kinds);
    __builtin_prefetch(&column.own_stamps);
    column.values.prefetch();
  }
}

Page::Slot Page::lower_bound(const Key& key) const {
  const Integers tokens = tokens_;
  const auto has_token = [&](std::size_t i) { return i < partition_count_ && tokens[i] == key.token; };
  std::size_t found = first_not(0, partition_count_, [&](std::size_t i) { return tokens[i] < key.token; });
  // Two partitions rarely share a token, but for those that lie in the order of their keys.
  if (has_token(found) && (key.ends_token || has_token(found + 1))) {
    const std::size_t end = first_not(found + 1, partition_count_, has_token);
    found = key.ends_token ? end : partitions_.lower_bound(found, end - 1, key.partition);
  }
  if (!has_token(found)) return {start_of(found), found};
  StringRoom scratch;
  const auto order = compare_bytes(partitions_.get(found, scratch), key.partition);
  if (order > 0) return {start_of(found), found};
  const std::size_t end = end_of(found);
  const std::size_t entry = order < 0 ? end : suffixes_.lower_bound(start_of(found), end, key.suffix);
  return {entry, entry < end ? found : found + 1};
}

std::size_t Page::partition_of(std::size_t entry) const {
  // Each partition has an entry, so in a page of small ones the search is short.
  const std::size_t least = entry - std::min(entry, size_ - partition_count_);
  return first_not(least, std::min(entry, partition_count_),
                   [&](std::size_t i) { return end_of(i) <= entry; });
}

bool Page::load(std::size_t entry, const model::Projection* wanted, Record& record,
                RecordBuffers& buffers) const {
  if (buffers.values.size() <= columns_.size()) {
    buffers.values.resize(columns_.size() + 1);
    record.cells.reserve(columns_.size());
  }
  buffers.outside.clear();
  record.clear();
  const model::Stamp shared = stamps_.get(entry);
  if (markers_.rank(entry)) record.marker = shared;
  StringRoom* scratch = buffers.values.data();
  record.originals = originals_.get(entry, *scratch++);
  for (const Column& column : columns_) {
    const std::optional<std::size_t> index = column.cells.rank(entry);
    if (!index) continue;
    const std::int64_t kind = column.kinds[*index];
    const std::optional<std::size_t> own_stamp = column.own_stamps.rank(*index);
    // It is filled in place: copying a cell that has only just been built stalls the processor.
    Cell& cell = record.cells.emplace_back();
    cell.column = column.id;
    cell.kind = static_cast<Cell::Kind>(kind & (kIsOutside - 1));
    cell.stamp = shared;
    if (own_stamp) cell.stamp = column.stamps.get(*own_stamp, shared.timestamp);
    if (!cell.has_value() || (wanted != nullptr && wanted->find(column.id) == nullptr)) continue;
    if (!column.values.expand()) return false;
    cell.value = column.values.get(*index, *scratch++);
    if ((kind & kIsOutside) != 0) {
      if (cell.value.size() != Block::kEncodedSize || cell.kind != Cell::Kind::kValue) return false;
      buffers.outside.push_back(record.cells.size() - 1);
    } else if (cell.kind == Cell::Kind::kCounter && cell.value.size() % kShardSize != 0) {
      return false;
    }
  }
  return true;
}

}  // namespace sibila::store
