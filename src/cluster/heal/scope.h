#pragma once

#include "cluster/context.h"
#include "replica/chunk.h"

namespace sibila::cluster {

/// With this node's horizons, which those who are asked use too.
inline wire::Scope scope_of(const Context& context, schema::Generation table, model::TokenRange tokens) {
  const replica::KeyRange keys = replica::keys_between(table, tokens);
  const replica::Horizons horizons = context.horizons();
  wire::Scope scope;
  scope.set_lower(keys.lower);
  scope.set_upper(keys.upper);
  scope.set_expired(horizons.expired);
  scope.set_repaired(horizons.repaired);
  return scope;
}

/// Its limits are left to the caller.
inline replica::ChunkScope chunk_scope_of(const wire::Scope& scope) {
  return {.keys = {scope.lower(), scope.upper()},
          .since = scope.has_since() ? scope.since() : store::kNoTimestamp,
          .horizons = {scope.expired(), scope.repaired()}};
}

inline Result<schema::TablePtr> table_in(const View& view, const wire::Scope& scope) {
  if (schema::TablePtr table = view.table(replica::generation_of(scope.lower()))) return table;
  return fail(kStale, "The table has been dropped or truncated");
}

/// Refuses an answer by which the asker would never come to an end.
inline Result<> check_reached(const wire::Scope& scope, BytesView reached) {
  const bool is_inside = reached.size() >= replica::kTokenPrefixSize && reached < scope.upper();
  if (scope.lower() < reached && (is_inside || reached == scope.upper())) return {};
  return fail(ErrorCode::kProtocol, "Another node has answered for other keys than it was asked");
}

}  // namespace sibila::cluster
