#include "query/write/batch_size.h"

#include <set>

#include "base/text.h"

namespace sibila::query {
namespace {

/// Close to Cassandra's own reckoning, which adds the times of each row and cell to their values.
std::size_t reckoned_size(const model::Mutation& mutation) {
  constexpr std::size_t kDeletionOverhead = 12;
  constexpr std::size_t kRowOverhead = 32;
  constexpr std::size_t kCellOverhead = 20;
  std::size_t size = kDeletionOverhead;
  for (const model::RangeDeletion& range : mutation.ranges) {
    size += kDeletionOverhead + range.slice.start.size() + range.slice.end.size();
  }
  for (const model::RowWrite& row : mutation.rows) {
    size += kRowOverhead + row.clustering.key.size();
    for (const model::CellWrite& cell : row.cells) {
      size += kCellOverhead + cell.value.size() + (cell.element ? cell.element->size() : 0);
    }
  }
  return size;
}

}  // namespace

Result<std::vector<std::string>> check_batch_size(std::span<const model::Mutation> mutations,
                                                  cql::Batch::Kind kind, const BatchLimits& limits) {
  std::vector<std::string> warnings;
  std::size_t size = 0;
  for (const model::Mutation& mutation : mutations) size += reckoned_size(mutation);
  if (size <= limits.warn_bytes && mutations.size() <= limits.warn_partitions) return warnings;
  std::set<std::pair<std::string_view, BytesView>> partitions;
  std::set<std::string> tables;
  for (const model::Mutation& mutation : mutations) {
    partitions.emplace(mutation.table->keyspace, mutation.partition_key);
    tables.insert(mutation.table->keyspace + "." + mutation.table->name);
  }
  if (partitions.size() < 2) return warnings;
  if (size > limits.fail_bytes) {
    return invalid("Batch too large: about {} KiB over several partitions, where {} KiB is the most",
                   size >> 10, limits.fail_bytes >> 10);
  }
  const std::string names = join(std::vector(tables.begin(), tables.end()));
  if (size > limits.warn_bytes) {
    warnings.push_back(fmt::format("Batch for [{}] is of size {}, exceeding specified threshold of {} by {}.",
                                   names, size, limits.warn_bytes, size - limits.warn_bytes));
  }
  if (kind != cql::Batch::Kind::kLogged && partitions.size() > limits.warn_partitions) {
    warnings.push_back(
        fmt::format("Unlogged batch covering {} partitions detected against table{} [{}]. You should use a "
                    "logged batch for "
                    "atomicity, or asynchronous writes for performance.",
                    partitions.size(), tables.size() == 1 ? "" : "s", names));
  }
  return warnings;
}

}  // namespace sibila::query
