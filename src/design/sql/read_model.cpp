#include "design/sql/read_model.h"

#include "base/text.h"
#include "design/model/lists.h"
#include "design/sql/command_reader.h"
#include "design/sql/join_rewrites.h"
#include "design/sql/query_reader.h"
#include "design/sql/schema_reader.h"
#include "design/sql/with_queries.h"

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

void note_psql_command(const PsqlCommand& command, Model& model) {
  static const Names harmless{"\\echo", "\\qecho",  "\\warn",     "\\set", "\\unset",
                              "\\pset", "\\timing", "\\encoding", "\\x",   "\\t",
                              "\\a",    "\\g",      "\\gx",       "\\l",   "\\conninfo"};
  const std::string& name = command.name;
  // pg_dump writes these round every dump.
  if (name == "\\restrict" || name == "\\unrestrict") return;
  Finding finding{Finding::Kind::kNote, command.place, name,
                  "It is a command of psql's, and changes no table."};
  if (name == "\\c" || name == "\\connect") {
    finding.message = "It is a command of psql's. All the tables are taken to be in one database.";
  } else if (!has(harmless, name) && !name.starts_with("\\d")) {
    finding.kind = Finding::Kind::kUnhandled;
    finding.message = fmt::format("It is a command of psql's. {}", SchemaReader::kLeftOut);
    if (name.starts_with("\\i") && name != "\\if") finding.choices = {"Give that file as input too."};
  }
  model.findings.push_back(std::move(finding));
}

Finding fault_finding(const SqlStatement& statement) {
  const Names clauses = mapped(statement.lost_clauses, [](const std::string& one) {
    return one.empty() ? "a stray comma" : "`" + one + "`";
  });
  return {Finding::Kind::kUnhandled, statement.place, statement.opening(),
          fmt::format("It is {}, since {}.",
                      statement.node() ? "read without " + listed(clauses) : "left out", statement.fault)};
}

/// Each statement gets a plan of its own, so a transaction that ties a write to another statement is lost.
struct TransactionWatch {
  void see(const SqlStatement& statement, Model& model) {
    const Node node = statement.node();
    const std::string kind = node["TransactionStmt"]["kind"].text();
    if (kind == "TRANS_STMT_BEGIN" || kind == "TRANS_STMT_START") *this = {statement.place};
    if (kind == "TRANS_STMT_COMMIT" || kind == "TRANS_STMT_ROLLBACK") *this = {};
    if (!begin || !is_application_statement(node)) return;
    has_write |= !node["SelectStmt"];
    if (++statements < 2 || !has_write) return;
    model.findings.push_back(
        {Finding::Kind::kUnhandled,
         *std::exchange(begin, std::nullopt),
         "BEGIN",
         "CQL has no transactions. Each of its statements is planned alone, and nothing makes them one "
         "change.",
         {"Keep what must change together in one row.",
          "Record the intent as a row first, and have a job finish each one that is cut short."}});
  }

  std::optional<Place> begin;
  int statements = 0;
  bool has_write = false;
};

using ApplicationStatements = std::vector<std::pair<SqlStatement, std::vector<Directive>>>;

/// In the order of their text, so that a name which two would get goes to the same one in any input.
template <typename Reader>
void add_to_model(std::vector<std::unique_ptr<Reader>>& readers, Names& names) {
  std::ranges::stable_sort(readers, {},
                           [](const auto& reader) { return std::string_view(reader->statement().text); });
  for (const std::unique_ptr<Reader>& reader : readers) reader->add_to_model(names);
}

/// For a SELECT that has just stopped with a finding: tries it with its joins in another form. If that is
/// bound the finding is taken back. Otherwise it stands, since it speaks of what the user wrote.
std::unique_ptr<QueryReader> bind_rewritten(SqlStatement& statement, const std::vector<Directive>& directives,
                                            const Names& names, Model& model) {
  const std::size_t findings = model.findings.size();
  while (rewrite_a_join(statement.tree, model.tables)) {
    Names own_names = names;
    auto reader = std::make_unique<QueryReader>(model, statement);
    const bool is_bound = reader->read(directives, own_names).value_or(false);
    model.findings.resize(is_bound ? findings - 1 : findings);
    if (is_bound) return reader;
  }
  return nullptr;
}

Result<> bind_statements(const ApplicationStatements& statements, Model& model) {
  Names names;
  std::deque<SqlStatement> rewritten;
  std::vector<std::unique_ptr<QueryReader>> queries;
  std::vector<std::unique_ptr<CommandReader>> commands;
  for (const auto& [statement, directives] : statements) {
    if (statement.node()["SelectStmt"]) {
      const Names earlier_names = names;
      auto reader = std::make_unique<QueryReader>(model, statement);
      if (!TRY(reader->read(directives, names)))
        reader = bind_rewritten(rewritten.emplace_back(statement), directives, earlier_names, model);
      if (reader) queries.push_back(std::move(reader));
    } else {
      auto reader = std::make_unique<CommandReader>(model, statement);
      if (TRY(reader->read(directives, names))) commands.push_back(std::move(reader));
    }
  }
  add_to_model(queries, names);
  add_to_model(commands, names);
  std::ranges::stable_sort(model.queries, {}, &Query::statement);
  std::ranges::sort(model.composites, {}, &Composite::statement);
  std::ranges::sort(model.commands, {}, &Command::statement);
  return {};
}

}  // namespace

Result<> read_model(const std::vector<InputFile>& files, Model& model) {
  SchemaReader schema(model);
  ApplicationStatements queries;
  for (const InputFile& file : files) {
    SqlScript script = TRY(parse_script({file.name, file.first_line}, file.bytes));
    TRY(refuse_directives(script.strays));
    for (const PsqlCommand& command : script.commands) note_psql_command(command, model);
    TransactionWatch transaction;
    for (SqlStatement& statement : script.statements) {
      std::vector<Directive> directives = TRY(read_directives(statement.comments));
      const bool is_query = is_application_statement(statement.node());
      if (is_query || statement.node()["CreateStmt"])
        TRY(refuse_directives(inner_comments(statement), !is_query));
      transaction.see(statement, model);
      if (is_query) {
        statement.number = queries.size();
        inline_with_queries(statement.tree);
        queries.emplace_back(std::move(statement), std::move(directives));
        continue;
      }
      if (!statement.fault.empty()) model.findings.push_back(fault_finding(statement));
      model.has_selects |= to_lower(statement.opening()).starts_with("select") && !statement.node();
      if (statement.node()) TRY(schema.read(statement, directives));
      if (!statement.fault.empty()) schema.note_fault(statement);
    }
  }
  TRY(schema.finish());
  TRY(bind_statements(queries, model));
  if (model.tables.empty()) return invalid("The input has no CREATE TABLE");
  return {};
}

}  // namespace sibila::design
