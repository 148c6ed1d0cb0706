#pragma once

#include "query/expression/expression.h"

namespace sibila::query {

/// The elements of a set, or the keys of a map, that `c[a..b]` or `c[a]` selects.
struct ElementRange {
  const types::Type* type = nullptr;
  Value first;
  Value last;

  bool contains(BytesView element) const;
};

Result<ElementRange> selected_range(const Expression& selection, const Scope& scope);

/// Evaluates WRITETIME, MAXWRITETIME or TTL.
Result<Value> cell_property(const Expression& expression, const Scope& scope);

}  // namespace sibila::query
