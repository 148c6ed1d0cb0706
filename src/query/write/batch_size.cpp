#include "query/write/batch_size.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "query/write/batch_weight.h"

namespace sibila::query {
namespace {

/// Tables of one keyspace share the partition of a key, since it is on the same replicas.
bool spans_partitions(model::Mutations mutations) {
  return std::ranges::any_of(mutations, [&](const model::Mutation& mutation) {
    return mutation.partition_key != mutations.front().partition_key ||
           mutation.table->keyspace != mutations.front().table->keyspace;
  });
}

std::size_t count_partition_keys(model::Mutations mutations) {
  std::set<BytesView> keys;
  for (const model::Mutation& mutation : mutations) keys.insert(mutation.partition_key);
  return keys.size();
}

std::vector<std::string> names_of_tables(model::Mutations mutations) {
  std::set<std::string> names;
  for (const model::Mutation& mutation : mutations)
    names.insert(mutation.table->keyspace + "." + mutation.table->name);
  return {names.begin(), names.end()};
}

}  // namespace

Result<std::vector<std::string>> check_batch_size(model::Mutations mutations, cql::Batch::Kind kind,
                                                  const BatchLimits& limits) {
  std::vector<std::string> warnings;
  if (!spans_partitions(mutations)) return warnings;
  std::size_t size = 0;
  for (const model::Mutation& mutation : mutations) size += weight_in_batch(mutation);
  if (size > limits.fail_bytes) {
    return invalid(
        "Batch too large. It has {} bytes over several partitions, and the server's --batch-fail-size is {}",
        size, limits.fail_bytes);
  }
  if (size > limits.warn_bytes) {
    warnings.push_back(fmt::format("Batch for [{}] is of size {}, exceeding specified threshold of {} by {}.",
                                   join(names_of_tables(mutations)), size, limits.warn_bytes,
                                   size - limits.warn_bytes));
  }
  if (kind == cql::Batch::Kind::kLogged || mutations.size() <= limits.warn_partitions) return warnings;
  if (const std::size_t keys = count_partition_keys(mutations); keys > limits.warn_partitions) {
    const std::vector<std::string> tables = names_of_tables(mutations);
    warnings.push_back(
        fmt::format("Unlogged batch covering {} partitions detected against table{} [{}]. You should use a "
                    "logged batch for atomicity, or asynchronous writes for performance.",
                    keys, tables.size() == 1 ? "" : "s", join(tables)));
  }
  return warnings;
}

}  // namespace sibila::query
