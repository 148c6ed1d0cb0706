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

/// From the first key's to the last's.
inline model::TokenRange tokens_between(BytesView lower, BytesView upper) {
  const bool ends_table = upper.size() < replica::kTokenPrefixSize;
  return {replica::token_in(lower), ends_table ? ring::kMaxToken : replica::token_in(upper)};
}

/// Fails if this node cannot show those keys now.
inline Result<schema::TablePtr> table_to_show(const Context& context, const wire::Scope& scope) {
  const schema::Generation generation = replica::generation_of(scope.lower());
  TRY(context.common.cordon.check(generation, tokens_between(scope.lower(), scope.upper())));
  if (schema::TablePtr table = context.view->table(generation)) return table;
  return fail(kStale, "The table has been dropped or truncated");
}

/// Refuses an answer by which the asker would never come to an end.
inline Result<> check_reached(const wire::Scope& scope, BytesView reached) {
  const bool is_inside = reached.size() >= replica::kTokenPrefixSize && reached < scope.upper();
  if (scope.lower() < reached && (is_inside || reached == scope.upper())) return {};
  return fail(ErrorCode::kProtocol, "Another node has answered for other keys than it was asked");
}

}  // namespace sibila::cluster
