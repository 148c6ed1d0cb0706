#include "tools/arrow/batcher.h"

#include <algorithm>

#include "session/access.h"
#include "tools/arrow/ipc.h"

namespace sibila::tools::arrow {

Result<> Batcher::add(const Rows& page) {
  // A null vector has no bytes in a page and all of them in an array, so a page may fill many batches.
  constexpr std::size_t kRowsBetweenChecks = 64;
  const std::size_t count = page.size();
  if (count == 0) return {};
  const session::Answer& answer = session::Access::answer(page);
  const auto has_same_type = [](const protocol::ColumnSpec& column, const Field& field) {
    return *column.type == *field.type;
  };
  if (!std::ranges::equal(answer.columns(), fields_, has_same_type))
    return invalid("Its columns changed while it was read");
  for (std::size_t row = 0; row < count; ++row) {
    TRY(add_row(answer, row));
    if (row % kRowsBetweenChecks == 0 && is_full()) TRY(flush());
  }
  return {};
}

Result<> Batcher::add_row(const session::Answer& page, std::size_t row) {
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (const Result<> added = columns_[i].append(page.cell(row, i)); !added) {
      return invalid("In the column {0}: {1}. With --as-text {0} it comes as text, which holds any value",
                     fields_[i].name, added.error().message);
    }
  }
  return {};
}

bool Batcher::is_full() const {
  constexpr std::size_t kBatchBytes = 1 << 20;
  constexpr std::size_t kBatchRows = 1 << 16;
  std::size_t bytes = 0;
  for (const Array& column : columns_) bytes += column.bytes();
  return bytes >= kBatchBytes || columns_.front().length() >= kBatchRows;
}

Result<> Batcher::flush() {
  if (columns_.front().length() == 0) return {};
  TRY(sink_(encode_batch(columns_)));
  for (Array& column : columns_) column.clear();
  return {};
}

}  // namespace sibila::tools::arrow
