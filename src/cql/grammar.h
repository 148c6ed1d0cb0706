#pragma once

#include "cql/statement.h"
#include "cql/token_reader.h"

/// The grammar's rules that its files share. A statement's rule starts after the statement's first word.
namespace sibila::cql::grammar {

inline std::string column_name(TokenReader& in) {
  return in.name("a column name");
}
inline std::string field_name(TokenReader& in) {
  return in.name("a field name");
}
inline QualifiedName table_name(TokenReader& in) {
  return in.qualified_name("a table name");
}
inline bool if_exists(TokenReader& in) {
  return in.accept_phrase(Keyword::kIf, Keyword::kExists);
}
inline bool if_not_exists(TokenReader& in) {
  return in.accept_phrase(Keyword::kIf, Keyword::kNot, Keyword::kExists);
}

TypeName type(TokenReader& in);
QualifiedName user_type_name(TokenReader& in);

std::optional<Term> constant(TokenReader& in);
std::optional<Term> marker(TokenReader& in);
Term term(TokenReader& in);
/// A term that may also name columns.
Term selector(TokenReader& in);
bool at_call(TokenReader& in, std::size_t ahead = 0);
bool at_selector(TokenReader& in, std::size_t ahead);

std::vector<Relation> relations(TokenReader& in);
std::vector<Condition> conditions(TokenReader& in);
Target target(TokenReader& in);
/// What follows a column in a condition: an operator and its values.
Comparison column_comparison(TokenReader& in);
/// An integer or a marker, as LIMIT and USING take.
Term integer_or_marker(TokenReader& in);

/// The SELECT clause; nothing for *.
std::vector<Selector> selectors(TokenReader& in);
Select select(TokenReader& in);
Insert insert(TokenReader& in);
Update update(TokenReader& in);
Delete deletion(TokenReader& in);
Batch batch(TokenReader& in);

Statement create(TokenReader& in);
Statement alter(TokenReader& in);
Statement drop(TokenReader& in);
Describe describe(TokenReader& in);

Properties properties(TokenReader& in);
/// After PRIMARY KEY.
PrimaryKey primary_key(TokenReader& in);
/// The WITH clause, if there is one.
void table_options(TokenReader& in, CreateTable& table);

/// These three start after MATERIALIZED VIEW.
CreateView create_view(TokenReader& in);
AlterView alter_view(TokenReader& in);
DropView drop_view(TokenReader& in);
/// From SELECT up to PRIMARY KEY.
ViewQuery view_query(TokenReader& in);

/// Whether ROLE or USER is next, where the three rules below start.
bool at_role(TokenReader& in);
AccessStatement create_role(TokenReader& in);
AccessStatement alter_role(TokenReader& in);
AccessStatement drop_role(TokenReader& in);
AccessStatement grant(TokenReader& in, bool revokes);
AccessStatement list(TokenReader& in);

}  // namespace sibila::cql::grammar
