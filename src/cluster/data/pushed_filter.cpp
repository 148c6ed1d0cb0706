#include "cluster/data/pushed_filter.h"

namespace sibila::cluster {

std::vector<const model::Predicate*> tests_for_replicas(const model::Read& read, bool is_alone) {
  const auto testable = read.slices.empty() ? schema::ColumnKind::kStatic : schema::ColumnKind::kRegular;
  std::vector<const model::Predicate*> tests;
  const schema::Column* chosen = nullptr;
  const model::Predicate* first = nullptr;
  for (const model::Predicate& test : read.filter) {
    if (test.column->kind != testable || read.table->has_counters()) continue;
    if (first == nullptr || (read.index != nullptr && model::serves(*read.index, test)))
      chosen = (first = &test)->column;
  }
  for (const model::Predicate& test : read.filter) {
    if (is_alone || test.column->is_key() || &test == first ||
        (test.column == chosen && !chosen->type->is_multi_cell()))
      tests.push_back(&test);
  }
  return tests;
}

std::optional<model::Read> search_of_statics(const model::Read& read) {
  if (read.index == nullptr || read.slices.empty() ||
      !std::holds_alternative<model::TokenRange>(read.partitions) ||
      read.table->find_column(read.index->column)->kind != schema::ColumnKind::kStatic)
    return std::nullopt;
  model::Read search{.table = read.table,
                     .partitions = read.partitions,
                     .index = read.index,
                     .static_only_rows = true,
                     .projection = read.projection,
                     .now = read.now};
  std::ranges::copy_if(read.filter, std::back_inserter(search.filter), [](const model::Predicate& test) {
    return test.column->kind == schema::ColumnKind::kStatic ||
           test.column->kind == schema::ColumnKind::kPartitionKey;
  });
  if (read.after) search.after = {read.after->partition_key};
  return search;
}

}  // namespace sibila::cluster
