#pragma once

#include <span>
#include <string>
#include <string_view>

#include "cql/data_statements.h"

/// Parts of a statement, as Cassandra echoes them in its messages.
namespace sibila::cql {

std::string to_cql(const QualifiedName& name);
std::string to_cql(const Term& term);
std::string to_cql(const TypeName& type);
std::string to_cql(const Relation& relation);

/// These are exactly as in Cassandra's headings and refusals, and may not read back as CQL. User types are
/// named with `keyspace`. A sum is `system."_add"(a, b)` as a term, and `a + b` as a selector.
std::string echo_term(const Term& term, std::string_view keyspace);
std::string echo_selector(const Term& term, std::string_view keyspace);
std::string echo_type(const TypeName& type, std::string_view keyspace);

/// A selector other than a string, given the text of each of its parts.
std::string spell_selector(const Term& term, std::span<const std::string> parts, std::string_view keyspace);

/// "=", "IN", "CONTAINS KEY", "IS NOT".
std::string_view to_cql(Operator op);

/// The sign of the operator that a function of this name stands for, or 0.
char operator_sign(std::string_view function);

}  // namespace sibila::cql
