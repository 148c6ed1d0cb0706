#pragma once

#include <string>
#include <string_view>

#include "cql/data_statements.h"

/// Parts of a statement, as Cassandra echoes them in its messages.
namespace sibila::cql {

std::string to_cql(const Term& term);
std::string to_cql(const TypeName& type);
std::string to_cql(const Relation& relation);

/// "=", "IN", "CONTAINS KEY", "IS NOT".
std::string_view to_cql(Operator op);

/// The sign of the operator that `term` applies ('-' for a negation too), or 0 if it is no such call.
char operator_sign(const Term& term);

}  // namespace sibila::cql
