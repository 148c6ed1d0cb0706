#pragma once

#include <optional>
#include <string>

// The parser is that of PostgreSQL 15. A clause that it does not know must not cost the design a whole table.
namespace sibila::design {

/// The table or the view that a statement creates or alters, or puts a unique index, a trigger or a policy
/// on. It has its schema, unless that is public.
std::optional<std::string> defined_table(std::string_view statement);

/// Overwrites with spaces the clause of such a statement that has an error at `offset`: a constraint, or else
/// a whole item of the list. It gives the clause, or nothing if the error is in none.
std::optional<std::string> blank_clause(std::string& statement, std::size_t offset);

/// All but the line ends, so that the rest keeps its place.
void blank(std::string& text, std::size_t begin, std::size_t end);

}  // namespace sibila::design
