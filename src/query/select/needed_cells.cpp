#include "query/select/needed_cells.h"

#include <algorithm>

#include "query/expression/cell_property.h"

namespace sibila::query {
namespace {

/// Whether `test` holds anywhere in the ends of `c[a]` or `c[a..b]`.
bool any_in_ends(const Expression& selection, bool (*test)(const Expression&)) {
  bool found = false;
  for (const Expression& end : std::span(selection.parts).subspan(1))
    end.walk([&](const Expression& part) { found = found || test(part); });
  return found;
}

bool may_differ_by_row(const Expression& part) {
  return part.column != nullptr || (part.function != nullptr && !part.function->pure);
}

bool is_bound_later(const Expression& part) {
  return part.kind == Expression::Kind::kMarker;
}

/// Whether it takes the same elements of a multi-cell column from every row.
bool selects_elements(const Expression& expression) {
  using Kind = Expression::Kind;
  if (expression.kind != Kind::kElement && expression.kind != Kind::kSlice) return false;
  const Expression& whole = expression.parts.front();
  return whole.kind == Kind::kColumn && whole.column->type->is_multi_cell() &&
         !any_in_ends(expression, may_differ_by_row);
}

void add_selected_elements(ProjectionBuilder& builder, const Expression& selection, const Scope& scope) {
  const schema::Column& column = *selection.parts.front().column;
  // An end that is null or invalid is refused only by a row that has the column, so that must all be read.
  const Result<ElementRange> range = selected_range(selection, scope);
  if (!range) return builder.add(column);
  builder.add_elements(column, range->first, range->last);
}

}  // namespace

NeededCells::NeededCells(std::span<const Expression> selectors,
                         std::span<const schema::Column* const> filtered, bool folds_all_rows,
                         const functions::Context& context) {
  if (folds_all_rows) fixed_.leave_out_clustering();
  const Scope without_values{.context = context};
  for (const Expression& selector : selectors) add_inputs(selector, without_values);
  for (const schema::Column* column : filtered) fixed_.add(*column);
  ProjectionBuilder widest = fixed_;
  for (const Expression& selection : bound_selections_) widest.add(*selection.parts.front().column);
  projection_ = std::move(widest).finish();
}

void NeededCells::add_inputs(const Expression& expression, const Scope& scope) {
  if (!selects_elements(expression)) {
    if (expression.column != nullptr) fixed_.add(*expression.column);
    for (const Expression& part : expression.parts) add_inputs(part, scope);
  } else if (any_in_ends(expression, is_bound_later)) {
    bound_selections_.push_back(expression);
  } else {
    add_selected_elements(fixed_, expression, scope);
  }
}

std::optional<model::Projection> NeededCells::projection_for(const Scope& scope) const {
  if (bound_selections_.empty()) return std::nullopt;
  ProjectionBuilder builder = fixed_;
  for (const Expression& selection : bound_selections_) add_selected_elements(builder, selection, scope);
  return std::move(builder).finish();
}

}  // namespace sibila::query
