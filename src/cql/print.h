#pragma once

#include <string>
#include <string_view>

#include "cql/data_statements.h"

/// Parts of a statement, as Cassandra echoes them in its messages.
namespace sibila::cql {

std::string to_cql(const QualifiedName& name);
std::string to_cql(const Term& term);
std::string to_cql(const TypeName& type);
std::string to_cql(const Relation& relation);

/// "=", "IN", "CONTAINS KEY", "IS NOT".
std::string_view to_cql(Operator op);

/// The sign of the operator that a function of this name stands for, or 0.
char operator_sign(std::string_view function);

}  // namespace sibila::cql
