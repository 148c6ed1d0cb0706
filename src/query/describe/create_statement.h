#pragma once

#include <string>

#include "schema/schema.h"

/// The CQL that would make each thing again, laid out as Cassandra lays it out.
namespace sibila::query::describe {

std::string create_statement(const schema::Keyspace& keyspace);
std::string create_statement(const types::Type& user_type);
std::string create_statement(const schema::Table& table, const schema::Index& index);
std::string create_view_statement(const schema::Table& view);
/// `with_internals` adds the table's id and its dropped columns.
std::string create_statement(const schema::Keyspace& keyspace, const schema::Table& table,
                             bool with_internals);

}  // namespace sibila::query::describe
