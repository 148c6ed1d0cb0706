#pragma once

#include <optional>

#include "base/result.h"
#include "cql/statement.h"

/// Reads what the checker must know of statements that Sibila's parser leaves unread.
namespace sibila::check {

/// What a CREATE makes. It is read from the statement's first words, so the rest may be at fault.
struct Created {
  enum class Kind { kTable, kView, kType, kFunction };

  Kind kind = Kind::kTable;
  cql::QualifiedName name;
};

std::optional<Created> find_created(std::string_view statement);

/// Takes out the options that depend on Cassandra's release or configuration, and returns their names.
std::vector<std::string> drop_foreign_options(cql::Properties& options);

/// Whether it has a slot that a program fills in before it is CQL: ${name}, {{name}}, %s or %(name)s.
bool is_template(std::string_view statement);

}  // namespace sibila::check
