#include "query/write/batch_weight.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "types/key_codec.h"

namespace sibila::query {
namespace {

constexpr std::size_t kPartitionWeight = 8;
/// Every partition counts as having a static row too.
constexpr std::size_t kRowWeight = 21;
constexpr std::size_t kExpiringMarkerWeight = 12;
constexpr std::size_t kCellWeight = 20;
constexpr std::size_t kIncrementWeight = 36;
constexpr std::size_t kMultiCellColumnWeight = 12;
constexpr std::size_t kRangeListWeight = 4;
constexpr std::size_t kRangeWeight = 12;

constexpr Timestamp kNotDeleted = std::numeric_limits<Timestamp>::min();

/// Of the values in a row's clustering key, or in a slice's bound.
std::size_t clustering_weight(const schema::Table& table, BytesView key) {
  std::size_t weight = 0;
  Bytes value;
  ByteReader reader(key);
  for (const schema::Column& column : table.clustering()) {
    if (reader.at_end() || reader.rest().starts_with('\xFF')) break;
    types::take_key(reader, *column.type, column.descending, value);
    weight += value.size();
  }
  return weight;
}

std::size_t clustering_weight(const schema::Table& table, const model::ClusteringView& clustering) {
  if (clustering.originals.empty()) return clustering_weight(table, clustering.key);
  std::size_t weight = 0;
  for (ByteReader reader(clustering.originals); !reader.at_end();) weight += reader.take_sized().size();
  return weight;
}

/// Where ranges overlap, the newest, and then the first, cuts the others into pieces.
std::size_t ranges_weight(const schema::Table& table, std::span<const model::RangeDeletion> as_written) {
  if (as_written.empty()) return 0;
  std::vector ranges(as_written.begin(), as_written.end());
  std::ranges::stable_sort(ranges, std::greater(),
                           [](const model::RangeDeletion& range) { return range.deletion.timestamp; });
  std::size_t weight = kRangeListWeight;
  const auto count_piece = [&](BytesView start, BytesView end) {
    if (start < end) weight += kRangeWeight + clustering_weight(table, start) + clustering_weight(table, end);
  };
  std::map<BytesView, BytesView> covered;  // The start of each disjoint span, by its end.
  for (const model::RangeDeletion& range : ranges) {
    BytesView start = range.slice.start;
    BytesView uncovered_from = start;
    const BytesView end = range.slice.end;
    for (auto span = covered.upper_bound(start); span != covered.end() && span->second < end;
         span = covered.erase(span)) {
      count_piece(uncovered_from, span->second);
      start = std::min(start, span->second);
      uncovered_from = span->first;
    }
    count_piece(uncovered_from, end);
    covered.emplace(std::max(uncovered_from, end), start);
  }
  return weight;
}

/// By column, with the clearings of a column first; then by element, with the winning version first.
bool precedes_in_row(const model::CellWrite* a, const model::CellWrite* b) {
  using Kind = model::CellWrite::Kind;
  const auto place = [](const model::CellWrite* cell) { return std::tie(cell->column, cell->element); };
  const auto rank = [](const model::CellWrite* cell) {
    return std::tuple(cell->stamp.timestamp, cell->kind == Kind::kDelete,
                      cell->stamp.expires_at != model::kNeverExpires, cell->stamp.expires_at, cell->value);
  };
  return place(a) != place(b) ? place(a) < place(b) : rank(a) > rank(b);
}

/// `cells` are all the writes to one column of a row, sorted.
std::size_t column_weight(std::span<const model::CellWrite* const> cells, Timestamp row_deleted_at) {
  using Kind = model::CellWrite::Kind;
  const model::CellWrite& first = *cells.front();
  const bool is_cleared = first.kind == Kind::kClear;
  const Timestamp deleted_at = std::max(row_deleted_at, is_cleared ? first.stamp.timestamp : kNotDeleted);
  std::size_t weight = 0;
  const model::CellWrite* previous = nullptr;
  for (const model::CellWrite* cell : cells) {
    const bool has_lost = previous != nullptr && previous->element == cell->element;
    previous = cell;
    if (has_lost || cell->stamp.timestamp <= deleted_at) continue;
    weight += kCellWeight + (cell->kind == Kind::kIncrement ? kIncrementWeight : cell->value.size());
    if (cell->element) weight += cell->element->size();
  }
  const bool has_elements = weight > 0 && cells.back()->element;
  const bool keeps_clearing = is_cleared && first.stamp.timestamp >= row_deleted_at;
  return has_elements || keeps_clearing ? weight + kMultiCellColumnWeight : weight;
}

/// `writes` are all those to one row. It leaves out what every row weighs.
std::size_t contents_weight(std::span<const model::RowWrite* const> writes) {
  Timestamp deleted_at = kNotDeleted;
  std::pair<Timestamp, bool> marker(kNotDeleted, false);  // The winner's write time, and whether it expires.
  std::vector<const model::CellWrite*> cells;
  for (const model::RowWrite* write : writes) {
    if (write->deletion) deleted_at = std::max(deleted_at, write->deletion->timestamp);
    if (write->marker) marker = std::max(marker, {write->marker->timestamp, write->marker->ttl > 0});
    for (const model::CellWrite& cell : write->cells) cells.push_back(&cell);
  }
  std::ranges::sort(cells, precedes_in_row);
  std::size_t weight = marker.second && marker.first > deleted_at ? kExpiringMarkerWeight : 0;
  for (auto first = cells.begin(); first != cells.end();) {
    const auto last = std::find_if(
        first, cells.end(), [&](const model::CellWrite* cell) { return cell->column != (*first)->column; });
    weight += column_weight({first, last}, deleted_at);
    first = last;
  }
  return weight;
}

}  // namespace

std::size_t weight_in_batch(const model::Mutation& mutation) {
  const schema::Table& table = *mutation.table;
  std::vector<const model::RowWrite*> writes;
  for (const model::RowWrite& write : mutation.rows) {
    // Only a row's own deletion hides its cells here, and not its range's or its partition's.
    const bool deletes_partition = table.clustering_size == 0 && write.deletion;
    if (!deletes_partition) writes.push_back(&write);
  }
  const auto place = [](const model::RowWrite* write) {
    return std::tie(write->is_static, write->clustering.key);
  };
  std::ranges::sort(writes, {}, place);
  std::size_t weight = kPartitionWeight + kRowWeight + ranges_weight(table, mutation.ranges);
  for (auto first = writes.begin(); first != writes.end();) {
    const auto last = std::ranges::upper_bound(first, writes.end(), place(*first), {}, place);
    if (!(*first)->is_static) weight += kRowWeight + clustering_weight(table, (*first)->clustering);
    weight += contents_weight({first, last});
    first = last;
  }
  return weight;
}

}  // namespace sibila::query
