#pragma once

#include <map>
#include <string>
#include <vector>

#include "cql/statement.h"
#include "query/expression/expression.h"
#include "schema/schema.h"

namespace sibila::query {

/// What a value is meant for.
struct Receiver {
  std::string name;
  types::TypePtr type;
};

inline Receiver receiver_of(const schema::Column& column) {
  return {column.name, column.type};
}

/// The markers of a statement, which the binders of its parts describe as they meet them.
struct Markers {
  explicit Markers(const cql::Parsed& parsed) : names(parsed.markers), specs(parsed.markers.size()) {}

  const std::vector<std::optional<std::string>>& names;
  std::vector<protocol::ColumnSpec> specs;
};

/// Turns the terms of a statement on one table into expressions. What is constant is computed here.
class Binder {
 public:
  Binder(const schema::Schema& schema, schema::TablePtr table, Markers& markers, functions::Context context)
      : schema_(schema), table_(std::move(table)), markers_(markers), context_(context) {}

  const schema::TablePtr& table() const { return table_; }

  Result<Expression> term(const cql::Term& term, const Receiver& receiver);
  /// An expression of a SELECT clause, named as its column is. Aggregates are numbered from 0.
  Result<Expression> selector(const cql::Term& term);

 private:
  // binder.cpp: values. In a SELECT clause the receiver's type may be null.
  Result<Expression> bind(const cql::Term& term, const Receiver& receiver);
  Result<Expression> bind_value(const cql::Term& term, const Receiver& receiver);
  Expression marker(const cql::Term& term, const Receiver& receiver);
  Result<Expression> hint(const cql::Term& term, const Receiver& receiver);
  Result<Expression> cast(const cql::Term& term, const Receiver& receiver);
  Result<Expression> call(const cql::Term& term, const Receiver& receiver);
  Result<Expression> folded(Expression expression) const;

  // binder_literal.cpp: collections, tuples, vectors and user types.
  Result<Expression> collection(const cql::Term& term, const Receiver& receiver);
  Result<Expression> tuple(const cql::Term& term, const Receiver& receiver);
  Result<Expression> user_value(const cql::Term& term, const Receiver& receiver);
  Result<Expression> part(const cql::Term& term, const Receiver& receiver, const std::string& complaint);

  // binder_selection.cpp: what reads a row.
  Result<Expression> selection(const cql::Term& term);
  Result<Expression> field(const cql::Term& term);
  Result<Expression> element_or_slice(const cql::Term& term);
  Result<Expression> property(const cql::Term& term);
  std::string heading(const cql::Term& term, const Expression& bound) const;
  /// The term as a refusal quotes it.
  std::string echo(const cql::Term& term) const;

  // binder_inference.cpp: what can be told of a term without binding it.
  types::Fit fit(const cql::Term& term, const types::Type& type);
  types::Fit literal_fit(const cql::Term& term, const types::Type& type);
  /// Null if it depends on the receiver. With `guess`, constants count as their preferred type.
  Result<types::TypePtr> own_type(const cql::Term& term, bool guess);
  Result<types::TypePtr> selection_type(const cql::Term& term);
  Result<types::TypePtr> literal_type(const cql::Term& term, bool guess);
  Result<types::TypePtr> named_type(const cql::Term& term) const;
  Result<functions::FunctionPtr> resolve(const cql::Term& call, const types::TypePtr& receiver);

  const schema::Schema& schema_;
  schema::TablePtr table_;
  Markers& markers_;
  const functions::Context context_;
  bool selecting_ = false;
  std::size_t aggregates_ = 0;
  /// By call and receiving type. Without it, nested operators would take exponential time.
  std::map<std::pair<const cql::Term*, std::string>, Result<functions::FunctionPtr>> resolved_;
  /// Of fields, elements and the like, for the same reason.
  std::map<const cql::Term*, Result<types::TypePtr>> selection_types_;
};

}  // namespace sibila::query
