#include "query/select/batch_rows.h"

#include <algorithm>

namespace sibila::query {
namespace {

using Selected = std::span<const model::RowBatch::Values>;
using RowIndexes = std::span<const model::RowBatch::Index>;

constexpr std::size_t kLengthSize = sizeof(std::int32_t);

std::size_t size_in_result(const model::RowBatch::Value& value) {
  return kLengthSize + (value ? value->size() : 0);
}

std::size_t size_in_result(Selected selected, RowIndexes rows) {
  std::size_t size = 0;
  for (const model::RowBatch::Values& values : selected) {
    for (const model::RowBatch::Index row : rows) size += size_in_result(values[row]);
  }
  return size;
}

char* store_nullable(char* to, const model::RowBatch::Value& value) {
  return value ? store_value(to, *value) : store_null(to);
}

/// Writes one column into rows that are `stride` bytes apart. False, and it stops, at the first value whose
/// size is not the first row's.
bool store_even_column(char* to, std::size_t stride, const model::RowBatch::Values& values, RowIndexes rows) {
  constexpr std::size_t kWord = sizeof(std::uint64_t);
  const std::size_t size = size_in_result(values[rows.front()]);
  if (const model::RowBatch::Value* const each = values.each;
      each != nullptr && size == kLengthSize + kWord) {
    for (const model::RowBatch::Index row : rows) {
      if (!each[row] || each[row]->size() != kWord) return false;
      store_value(std::exchange(to, to + stride), {each[row]->data(), kWord});
    }
    return true;
  }
  for (const model::RowBatch::Index row : rows) {
    if (size_in_result(values[row]) != size) return false;
    store_nullable(std::exchange(to, to + stride), values[row]);
  }
  return true;
}

/// Rows of numbers and times all have one size. They need no measuring, and are written a column at a time.
/// False, and it appends nothing, for other rows, or if they take more than `room`.
bool append_even_rows(Bytes& out, Selected selected, RowIndexes rows, std::size_t room) {
  const std::size_t stride = size_in_result(selected, rows.first(1));
  const std::size_t size = stride * rows.size();
  if (size > room || size_in_result(selected, rows.last(1)) != stride) return false;
  bool are_even = true;
  append_up_to(out, size, [&](char* start) {
    char* column = start;
    for (const model::RowBatch::Values& values : selected) {
      are_even = are_even && store_even_column(column, stride, values, rows);
      column += size_in_result(values[rows.front()]);
    }
    return are_even ? start + size : start;
  });
  return are_even;
}

}  // namespace

std::size_t append_batch_rows(Bytes& out, Selected selected, RowIndexes rows, std::size_t room) {
  constexpr std::size_t kFewRows = 4;
  if (rows.size() > kFewRows && append_even_rows(out, selected, rows, room)) return rows.size();
  std::size_t size = size_in_result(selected, rows);
  for (; size > room && rows.size() > 1; size = size_in_result(selected, rows))
    rows = rows.first(rows.size() / 2);
  append_up_to(out, size, [=](char* to) {
    for (const model::RowBatch::Index row : rows) {
      for (const model::RowBatch::Values& values : selected) to = store_nullable(to, values[row]);
    }
    return to;
  });
  return rows.size();
}

}  // namespace sibila::query
