#pragma once

#include <optional>
#include <span>
#include <vector>

#include "query/expression/expression.h"
#include "query/projection_builder.h"

namespace sibila::query {

/// The cells that a SELECT looks at: those of its selectors and of its filter. GROUP BY, ORDER BY and
/// paging take only key columns, and a query that folds all its rows into one does none of those.
class NeededCells {
 public:
  /// Every cell.
  NeededCells() = default;
  NeededCells(std::span<const Expression> selectors, std::span<const schema::Column* const> filtered,
              bool folds_all_rows, const functions::Context& context);

  /// Serves for any request. Null for every cell.
  const model::Projection* projection() const { return projection_ ? &*projection_ : nullptr; }
  /// A narrower one, if the request's values choose elements, as in `m[?]`.
  std::optional<model::Projection> projection_for(const Scope& scope) const;

 private:
  void add_inputs(const Expression& expression, const Scope& scope);

  std::optional<model::Projection> projection_;
  /// All but what `bound_selections_` choose.
  ProjectionBuilder fixed_;
  /// The elements and slices whose ends have markers.
  std::vector<Expression> bound_selections_;
};

}  // namespace sibila::query
