#pragma once

#include "query/plan.h"

namespace sibila::query {

/// ORDER BY column ANN OF vector.
struct NearestOrder {
  /// Nothing if the statement has none.
  static Result<std::optional<NearestOrder>> bind(const cql::Select& statement, Binder& binder);

  /// For once the WHERE clause has been checked, whose refusals come first.
  Result<> find_index(const schema::Table& table, bool allows_filtering);

  /// `limit` is nothing if the statement gives none.
  Result<model::Nearest> with_values(const Request& request, std::optional<std::uint64_t> limit) const;

  const schema::Column* column = nullptr;
  const schema::Index* index = nullptr;
  Expression vector;
};

}  // namespace sibila::query
