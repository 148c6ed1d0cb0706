#pragma once

#include <functional>

#include "base/result.h"
#include "cql/view_statements.h"
#include "schema/schema.h"

namespace sibila::query {

/// Finds the tables and the columns that a view's query names.
class ViewNames {
 public:
  /// Makes the term that takes the place of a column. Tables are numbered as in the query.
  using Replace = std::function<cql::Term(std::size_t source, const schema::Column& column)>;

  /// Refuses tables that no view can be made of.
  static Result<ViewNames> of(const cql::ViewQuery& query, const schema::Keyspace& keyspace);

  const std::vector<schema::TablePtr>& tables() const { return tables_; }

  /// The query, with each column replaced. GROUP BY, which names the view's own columns, stays as it is.
  Result<cql::ViewQuery> replace_columns(cql::ViewQuery query, const Replace& replace) const;
  /// Likewise for one term, which may name the first `visible` tables.
  Result<> replace_in(cql::Term& term, std::size_t visible, const Replace& replace) const;
  /// How a column is written in a stored query: with its table's name, if there are joins.
  cql::Term spell(std::size_t source, const std::string& column) const;

 private:
  struct Found {
    std::size_t source;
    const schema::Column* column;
  };

  /// Nothing if the term is no column.
  Result<std::optional<Found>> find(const cql::Term& term, std::size_t visible) const;
  Result<> replace_in(cql::ViewCondition& condition, const Replace& replace) const;

  std::vector<schema::TablePtr> tables_;
  std::vector<std::string> names_;
};

}  // namespace sibila::query
