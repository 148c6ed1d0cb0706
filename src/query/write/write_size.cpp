#include "query/write/write_size.h"

namespace sibila::query {

Result<> WriteSize::add(const BoundWrite& write) {
  constexpr std::size_t kBytesOfKey = 256;
  constexpr std::size_t kBytesOfCell = 128;
  /// As it is encoded, in its round of writes, and in the log.
  constexpr std::size_t kCopies = 3;
  std::size_t keys_in_row = 1;
  std::size_t bytes_in_row = 0;
  for (const Change& change : write.changes) {
    const BytesView value = change.value.value_or("");
    const types::Type& type = *change.column->type;
    bytes_in_row += kBytesOfCell + kCopies * (value.size() + (change.part ? change.part->size() : 0));
    if (type.is_collection() && type.is_multi_cell() && !change.part && value.size() >= sizeof(std::uint32_t))
      keys_in_row += load_big_endian<std::uint32_t>(value.data());
  }
  std::size_t rows = write.deleted_slices ? write.deleted_slices->size() : 1;
  std::size_t longest_key = 0;
  if (write.rows) {
    rows = write.rows->size();
    for (const model::ClusteringView& row : *write.rows) longest_key = std::max(longest_key, row.key.size());
  }
  for (const BytesView key : write.partition_keys)
    bytes_ += static_cast<double>(rows) *
              static_cast<double>(bytes_in_row +
                                  keys_in_row * (kBytesOfKey + kCopies * (key.size() + longest_key)));
  if (bytes_ <= static_cast<double>(most_)) return {};
  return invalid(
      "The request would take more than {} MiB of memory: split it, or give the server more --memory",
      most_ >> 20);
}

}  // namespace sibila::query
