#include "design/sql/read_model.h"

#include "base/text.h"
#include "design/model/lists.h"
#include "design/sql/query_reader.h"
#include "design/sql/schema_reader.h"

namespace sibila::design {
namespace {

/// The application's, and not the schema's.
bool is_application_statement(Node statement) {
  if (statement.kind() != "SelectStmt")
    return has(Names{"InsertStmt", "UpdateStmt", "DeleteStmt"}, statement.kind());
  const Node call = statement.fields()["targetList"].first().fields()["val"]["FuncCall"];
  return !has(Names{"set_config", "setval"}, call["funcname"].last_name());
}

/// The directives inside a statement, where they would be lost.
std::vector<Comment> inner_comments(const SqlStatement& statement) {
  std::vector<Comment> comments;
  Place place = statement.place;
  for (std::string_view rest = statement.text; rest.contains('\n');) {
    rest.remove_prefix(rest.find('\n') + 1);
    ++place.line;
    const std::string_view line = trim(rest.substr(0, rest.find('\n')));
    if (line.starts_with("--")) comments.push_back({place, std::string(trim(line.substr(2)))});
  }
  return comments;
}

/// Where no directive belongs, only one that is well formed is taken for one. In a table, "name:" is of a
/// column.
Result<> refuse_directives(const std::vector<Comment>& comments, bool is_in_table = false) {
  for (const Comment& comment : comments) {
    const Result<std::vector<Directive>> read = read_directives({comment});
    if (!read || read->empty() || (is_in_table && read->front().is_for_query())) continue;
    return invalid_at(comment.place, "`-- {}:` must be on a line of its own, above its statement",
                      read->front().word);
  }
  return {};
}

}  // namespace

Result<> read_model(const std::vector<InputFile>& files, Model& model) {
  SchemaReader schema(model);
  std::vector<std::pair<SqlStatement, std::vector<Directive>>> queries;
  for (const InputFile& file : files) {
    SqlScript script = TRY(parse_script(file.name, file.bytes));
    TRY(refuse_directives(script.strays));
    for (SqlStatement& statement : script.statements) {
      std::vector<Directive> directives = TRY(read_directives(statement.comments));
      const bool is_query = is_application_statement(statement.node());
      if (is_query || statement.node()["CreateStmt"])
        TRY(refuse_directives(inner_comments(statement), !is_query));
      if (!statement.fault.empty()) {
        model.findings.push_back({Finding::Kind::kUnhandled, statement.place, statement.opening(),
                                  "It is left out, since " + statement.fault + "."});
      } else if (is_query) {
        queries.emplace_back(std::move(statement), std::move(directives));
      } else {
        TRY(schema.read(statement, directives));
      }
    }
  }
  TRY(schema.finish());
  Names names;
  for (const auto& [statement, directives] : queries)
    TRY(QueryReader(model, schema.other_relations(), statement).read(directives, names));
  if (model.tables.empty()) return invalid("The input has no CREATE TABLE");
  return {};
}

}  // namespace sibila::design
