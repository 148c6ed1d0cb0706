#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/result.h"
#include "base/scratch.h"
#include "model/row_view.h"
#include "protocol/messages.h"
#include "query/functions/function.h"

namespace sibila::query {

using functions::Value;
using ValueView = std::optional<BytesView>;

/// A term or a selector whose names and types have been resolved.
struct Expression {
  enum class Kind {
    kConstant,
    kMarker,
    kList,
    kSet,
    kMap,    ///< `parts` has keys and values in turn.
    kTuple,  ///< Also a user type.
    kVector,
    kCall,

    // These need a row.
    kColumn,
    kField,
    kElement,
    kSlice,      ///< An open end is a constant without a type.
    kWriteTime,  ///< Of a column, or of an element, a slice or a field of one. So are the next two.
    kMaxWriteTime,
    kTtl,
    kAggregate,
  };

  Kind kind = Kind::kConstant;
  types::TypePtr type;
  /// In a SELECT clause, the heading of its column. Elsewhere, what receives it, for messages.
  std::string name;
  Value constant;
  std::size_t index = 0;  ///< Of a marker, a field or an aggregate.
  const schema::Column* column = nullptr;
  functions::FunctionPtr function;
  std::vector<Expression> parts;

  /// The columns that it reads, each once, in the order written.
  std::vector<const schema::Column*> columns() const;

  /// Calls `visit` on this expression and on all inside it.
  template <typename Visit>
  void walk(const Visit& visit) const {
    visit(*this);
    for (const Expression& part : parts) part.walk(visit);
  }
};

/// What an expression is evaluated against.
struct Scope {
  std::span<const protocol::BoundValue> values;
  functions::Context context;
  Seconds now = 0;
  const schema::Table* table = nullptr;
  const model::RowView* row = nullptr;  ///< Without one, every column is null.
  std::span<const Value> aggregates;
};

/// Only a bare marker can be unset. evaluate() refuses one that is, so ask first wherever it is allowed.
bool is_unset(const Expression& expression, const Scope& scope);

/// A valid, normalized value of the expression's type, or null.
Result<Value> evaluate(const Expression& expression, const Scope& scope);

/// The same. A bound value, a constant or a cell stays where it is, and any other is kept in `scratch`.
Result<ValueView> evaluate(const Expression& expression, const Scope& scope, Scratch& scratch);

Result<std::vector<Value>> evaluate_all(std::span<const Expression> expressions, const Scope& scope);

}  // namespace sibila::query
