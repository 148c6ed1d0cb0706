#include "query/write/indexed_values.h"

#include <algorithm>

#include "ann/point.h"
#include "query/names.h"
#include "ring/token.h"
#include "types/key_codec.h"

namespace sibila::query {
namespace {

std::size_t indexed_size(const schema::Index& index, const schema::Column& column,
                         const model::CellWrite& cell) {
  // A key and its value are one composite, in which each has a length before it and a byte after it.
  constexpr std::size_t kEntryOverhead = 6;
  const std::size_t element = cell.element ? cell.element->size() : 0;
  if (index.target == schema::IndexTarget::kEntries) return element + cell.value.size() + kEntryOverhead;
  const bool holds_element = index.target == schema::IndexTarget::kKeys ||
                             (column.type->kind == types::TypeKind::kSet && cell.element);
  return holds_element ? element : cell.value.size();
}

std::size_t clustering_value_size(const schema::Table& table, const schema::Column& wanted, BytesView key) {
  ByteReader reader(key);
  Bytes value;
  for (const schema::Column& column : table.clustering().first(wanted.position + 1))
    types::take_key(reader, *column.type, column.descending, value);
  return value.size();
}

/// A part of a partition key needs no check: the whole key is within the limit.
std::size_t largest_indexed(const schema::Table& table, const schema::Index& index,
                            const schema::Column& column, const model::RowWrite& row) {
  if (column.kind == schema::ColumnKind::kClustering) {
    const bool may_be_too_large = row.clustering.key.size() >= ring::kMaxKeySize;
    return may_be_too_large ? clustering_value_size(table, column, row.clustering.key) : 0;
  }
  std::size_t largest = 0;
  for (const model::CellWrite& cell : row.cells) {
    if (cell.column == column.id) largest = std::max(largest, indexed_size(index, column, cell));
  }
  return largest;
}

Result<> check_vectors(const schema::Index& index, const model::RowWrite& row) {
  for (const model::CellWrite& cell : row.cells) {
    if (cell.column == index.column && !cell.value.empty())
      TRY(ann::Point(index.similarity.value()).assign(cell.value));
  }
  return {};
}

}  // namespace

Result<> check_indexed_values(const schema::Table& table, const model::RowWrite& row) {
  for (const schema::Index& index : table.indexes) {
    if (index.similarity) TRY(check_vectors(index, row));
    if (index.storage_attached) continue;
    const schema::Column& column = *table.find_column(index.column);
    const std::size_t size = largest_indexed(table, index, column, row);
    if (size < ring::kMaxKeySize) continue;
    return invalid("Cannot index value of size {} for index {} on {}({}) (maximum allowed size={})", size,
                   index.name, qualified_name(table), column.name, ring::kMaxKeySize);
  }
  return {};
}

}  // namespace sibila::query
