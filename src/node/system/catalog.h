#pragma once

#include "model/backend.h"
#include "query/environment.h"

/// Finds the virtual table behind a table of the schema.
namespace sibila::node {

struct SystemState;

/// Virtual tables have no stored data, and so no generation of their own.
inline constexpr schema::Generation kSystemGeneration = 0;

inline bool is_virtual(const schema::TablePtr& table) {
  return table->generation == kSystemGeneration;
}

/// The keyspaces that drivers and tools read, with Cassandra's names and columns.
schema::Schema system_keyspaces(const query::Environment& environment);

/// As Backend::read().
void read_virtual_table(SystemState& state, const model::Read& read, model::RowSink& sink, Completion<> done);
/// Requires a mutation of one row.
void insert_into_virtual_table(SystemState& state, const model::Mutation& mutation, Completion<> done);

}  // namespace sibila::node
