#include "cluster/data/narrowing.h"

#include <algorithm>

#include "types/key_codec.h"

namespace sibila::cluster {

void add_narrowing(wire::Read& request, const model::Read& read) {
  if (read.projection == nullptr || !read.table->has_multi_cell_columns) return;
  for (const schema::Column& column : read.table->columns) {
    const model::Projection::Column* wanted = read.projection->find(column.id);
    if (!column.type->is_multi_cell() || (wanted != nullptr && wanted->elements.empty())) continue;
    wire::Narrowing& narrowing = *request.add_narrowed();
    narrowing.set_column(column.id);
    if (wanted == nullptr) continue;
    for (const model::Slice& slice : wanted->elements) {
      narrowing.add_slice_ends(slice.start);
      narrowing.add_slice_ends(slice.end);
    }
  }
}

Result<Narrowing> Narrowing::from(const wire::Read& request, const model::Read& read) {
  Narrowing made;
  for (const wire::Narrowing& sent : request.narrowed()) {
    const schema::Column* column = read.table->find_column(sent.column());
    if (column == nullptr) continue;  // It has been dropped since.
    if (!column->type->is_multi_cell() ||
        std::ranges::count(read.filter, column, &model::Predicate::column) > 0)
      return fail(ErrorCode::kProtocol, "A read leaves out part of a column that must be whole");
    Collection collection{model::element_type(*column->type).get()};
    for (int i = 0; i + 1 < sent.slice_ends_size(); i += 2)
      collection.wanted.push_back({sent.slice_ends(i), sent.slice_ends(i + 1)});
    made.narrowed_[column->id] = std::move(collection);
  }
  if (made.narrowed_.empty()) return made;
  for (const schema::Column& column : read.table->columns) {
    if (column.is_key()) continue;
    const auto collection = made.narrowed_.find(column.id);
    if (collection == made.narrowed_.end()) {
      made.projection_.columns.push_back({column.id});
    } else if (!collection->second.wanted.empty()) {
      made.projection_.columns.push_back({column.id, collection->second.wanted});
    } else {
      // No element is in this slice, but naming the column gives the witness its value.
      made.projection_.columns.push_back({column.id, {model::Slice{.end = ""}}});
    }
  }
  std::ranges::sort(made.projection_.columns, {}, &model::Projection::Column::id);
  return made;
}

model::RowView Narrowing::cut(const model::RowView& row) {
  if (narrowed_.empty()) return row;
  copy_wanted(row.statics, statics_);
  copy_wanted(row.cells, cells_);
  model::RowView narrow = row;
  narrow.statics = statics_;
  narrow.cells = cells_;
  return narrow;
}

void Narrowing::copy_wanted(std::span<const model::CellView> cells, std::vector<model::CellView>& kept) {
  kept.clear();
  while (!cells.empty()) {
    const model::CellView& first = cells.front();
    const std::span column(cells.begin(),
                           std::ranges::upper_bound(cells, first.column, {}, &model::CellView::column));
    cells = cells.subspan(column.size());
    const auto collection = narrowed_.find(first.column);
    const std::size_t kept_before = kept.size();
    std::ranges::copy_if(column, std::back_inserter(kept), [&](const model::CellView& cell) {
      return collection == narrowed_.end() || is_wanted(collection->second, cell.element);
    });
    if (kept.size() == kept_before) kept.push_back(first);  // The witness.
  }
}

bool Narrowing::is_wanted(const Collection& collection, BytesView element) {
  if (collection.wanted.empty()) return false;
  element_key_.clear();
  types::append_key(element_key_, *collection.element_type, element, false);
  return std::ranges::any_of(collection.wanted,
                             [&](const model::Slice& slice) { return slice.contains(element_key_); });
}

}  // namespace sibila::cluster
