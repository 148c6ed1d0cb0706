#include "design/output/migration.h"

#include "base/text.h"
#include "base/text_file.h"
#include "cql/identifier.h"
#include "cql/lexer.h"
#include "cql/parser.h"
#include "cql/print.h"
#include "cql/script.h"
#include "design/output/prose.h"
#include "design/sql/node.h"

namespace sibila::design {
namespace {

/// A table or a view of either design.
struct Definition {
  std::string name;
  std::string text;
  std::optional<cql::CreateTable> table;  ///< Absent for a view.
  Names words;                            ///< Its tokens, by which two views are compared.

  std::string cql() const { return cql::quote_if_needed(name); }
};

using Definitions = std::vector<Definition>;

Result<Definition> read_definition(std::string_view text) {
  Definition definition{.text = std::string(text)};
  cql::Lexer lexer(text);
  for (cql::Token token = lexer.next(); token.kind != cql::Token::Kind::kEnd; token = lexer.next()) {
    const bool is_word = token.kind == cql::Token::Kind::kWord;
    if (!token.is(";")) definition.words.push_back(is_word ? to_lower(token.text) : std::string(token.text));
    if (definition.words.size() == 4 && definition.name.empty())
      definition.name = token.kind == cql::Token::Kind::kQuotedName ? token.unquoted() : to_lower(token.text);
  }
  const Names& words = definition.words;
  if (words.size() > 4 && words[0] == "create" && words[1] == "materialized" && words[4] == "as")
    return definition;
  const cql::Parsed parsed = TRY(cql::parse(text));
  const auto* table = std::get_if<cql::CreateTable>(&parsed.statement);
  if (!table || !table->primary_key)
    return invalid("it is not a table or a view as the designer writes them");
  definition.name = table->table.name;
  definition.table = *table;
  return definition;
}

Result<Definitions> read_earlier(const InputFile& file) {
  const std::string text = TRY(decode_text(file.bytes, file.name));
  Definitions definitions;
  const auto add = [&](std::string_view statement, const std::string& place) -> Result<> {
    Result<Definition> definition = read_definition(statement);
    if (!definition) return invalid("{}: {}", place, definition.error().message);
    definitions.push_back(*std::move(definition));
    return {};
  };
  if (trim(text).starts_with('{')) {
    const Result<types::JsonTree> document = types::parse_json_tree(text);
    if (!document) return invalid("{} is not JSON: {}", file.name, document.error().message);
    for (const Node table : Node(*document)["tables"].items())
      TRY(add(table["cql"].text(), fmt::format("{}: table {}", file.name, definitions.size() + 1)));
  } else {
    cql::Script script = cql::split_script(text);
    if (!script.rest.text.empty()) script.statements.push_back(script.rest);
    for (const cql::ScriptStatement& statement : script.statements)
      TRY(add(statement.text, Place{file.name, statement.line}.describe()));
  }
  if (definitions.empty()) return invalid("{} has no table, so it is not an earlier design", file.name);
  return definitions;
}

std::string describe_key(const cql::CreateTable& table) {
  std::string text = fmt::format("(({})", join(table.primary_key->partition));
  for (const std::string& name : table.primary_key->clustering) {
    const cql::ClusteringOrder* order = find_by(table.clustering_order, name, &cql::ClusteringOrder::column);
    text += ", " + name + (order && order->descending ? " DESC" : "");
  }
  return text + ")";
}

std::string describe_type(const cql::ColumnDefinition& column) {
  return cql::to_cql(column.type) + (column.is_static ? " STATIC" : "");
}

std::string retention_of(const cql::CreateTable& table) {
  const auto found = table.properties.find("default_time_to_live");
  const auto* seconds = found == table.properties.end() ? nullptr : std::get_if<std::string>(&found->second);
  return seconds ? *seconds : "0";
}

class Migrator {
 public:
  Migrator(Definitions earlier, Definitions later) : earlier_(std::move(earlier)), later_(std::move(later)) {}

  /// In an order that the server accepts: a view goes before what it selects from, and comes after it.
  Result<Migration> plan() {
    for (const Definition& old : earlier_) {
      if (!old.table && !is_in(later_, old)) add(fmt::format("DROP MATERIALIZED VIEW {};", old.cql()));
    }
    for (const Definition& next : later_) {
      const Definition* old = find_by(earlier_, next.name, &Definition::name);
      if (old && old->table) {
        alter(*old, next);
      } else if (next.table) {
        warn(fmt::format("{} starts empty.", next.name), next.text);
      }
    }
    for (const Definition& next : later_) {
      if (next.table || is_in(earlier_, next)) continue;
      if (!find_by(earlier_, next.name, &Definition::name)) {
        add(next.text);
      } else {
        warn(fmt::format("{} is made again, and refuses reads until it is built.", next.name), next.text);
      }
    }
    for (const Definition& old : earlier_) {
      if (old.table && !find_by(later_, old.name, &Definition::name))
        leave_undropped(old.name, fmt::format("DROP TABLE {};", old.cql()));
    }
    if (!obstacles_.empty()) {
      return invalid(
          "CQL cannot make these changes in place. Load the new design into another keyspace.\n  {}",
          join(obstacles_, "\n  "));
    }
    if (migration_.cql.empty()) migration_.cql = "-- Nothing has changed.\n";
    return std::move(migration_);
  }

 private:
  static bool is_in(const Definitions& definitions, const Definition& view) {
    return find_by(definitions, view.words, &Definition::words) != nullptr;
  }

  void alter(const Definition& old, const Definition& next) {
    if (!next.table) {
      obstacles_.push_back(fmt::format("{} is a table, and would be a view.", old.name));
      return;
    }
    const cql::CreateTable& from = *old.table;
    const cql::CreateTable& to = *next.table;
    if (describe_key(from) != describe_key(to)) {
      obstacles_.push_back(fmt::format("The key of {} is {}, and would be {}.", old.name, describe_key(from),
                                       describe_key(to)));
    }
    const std::string head = "ALTER TABLE " + old.cql();
    for (const cql::ColumnDefinition& column : to.columns) {
      const cql::ColumnDefinition* was = find_by(from.columns, column.name, &cql::ColumnDefinition::name);
      if (!was) {
        warn(fmt::format("{}.{} is null in the rows that there are.", old.name, column.name),
             fmt::format("{} ADD {} {};", head, Column{column.name}.cql(), describe_type(column)));
      } else if (describe_type(*was) != describe_type(column)) {
        obstacles_.push_back(fmt::format("{}.{} is {}, and would be {}.", old.name, column.name,
                                         describe_type(*was), describe_type(column)));
      }
    }
    for (const cql::ColumnDefinition& column : from.columns) {
      if (!find_by(to.columns, column.name, &cql::ColumnDefinition::name))
        leave_undropped(old.name + "." + column.name,
                        fmt::format("{} DROP {};", head, Column{column.name}.cql()));
    }
    if (retention_of(from) != retention_of(to)) {
      warn(fmt::format("The rows that {} has keep their old retention.", old.name),
           fmt::format("{} WITH default_time_to_live = {};", head, retention_of(to)));
    }
  }

  void leave_undropped(const std::string& name, const std::string& drop) {
    warn(fmt::format("{} is no longer in the design. It stays, with its data, until you drop it.", name),
         cql_comment(drop));
  }

  void warn(const std::string& warning, const std::string& statement) {
    migration_.warnings.push_back(warning);
    add(cql_comment(warning) + '\n' + statement);
  }

  void add(const std::string& statement) {
    migration_.cql += (migration_.cql.empty() ? "" : "\n") + statement + '\n';
  }

  Definitions earlier_;
  Definitions later_;
  Migration migration_;
  Names obstacles_;
};

}  // namespace

Result<Migration> plan_migration(const InputFile& earlier, const Design& design) {
  Definitions later;
  for (const Table* table : all_tables(design)) later.push_back(TRY(read_definition(create_table(*table))));
  return Migrator(TRY(read_earlier(earlier)), std::move(later)).plan();
}

}  // namespace sibila::design
