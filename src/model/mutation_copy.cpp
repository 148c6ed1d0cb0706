#include "model/mutation_copy.h"

namespace sibila::model {

MutationsCopy::MutationsCopy(Mutations mutations) {
  // The copies refer to these, so they must not move.
  tables_.reserve(mutations.size());
  for (const Mutation& mutation : mutations) {
    Mutation copy{.table = tables_.emplace_back(mutation.table),
                  .partition_key = bytes_->keep(mutation.partition_key),
                  .deletion = mutation.deletion};
    for (const auto& [slice, deletion] : mutation.ranges)
      copy.ranges.push_back({{bytes_->keep(slice.start), bytes_->keep(slice.end)}, deletion});
    for (const RowWrite& row : mutation.rows) copy.rows.push_back(copy_row(row));
    mutations_.push_back(std::move(copy));
  }
}

RowWrite MutationsCopy::copy_row(const RowWrite& row) {
  RowWrite copy = row;
  copy.clustering = {bytes_->keep(row.clustering.key), bytes_->keep(row.clustering.originals)};
  for (CellWrite& cell : copy.cells) {
    if (cell.element) cell.element = bytes_->keep(*cell.element);
    cell.value = bytes_->keep(cell.value);
  }
  return copy;
}

}  // namespace sibila::model
