#include "tools/copy/schema.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "cql/identifier.h"
#include "cql/lexer.h"
#include "tools/display.h"

namespace sibila::tools::copy {
namespace {

/// Whether the database will never take the statement, as opposed to not now or not from this role.
bool is_refusal(const Error& error) {
  using enum ErrorCode;
  return std::ranges::count(std::array{kSyntax, kInvalid, kConfiguration, kAlreadyExists}, error.code) > 0;
}

std::string map_literal(const TextMap& map) {
  std::vector<std::string> entries;
  for (const auto& [key, value] : map) entries.push_back(quote(key, '\'') + ": " + quote(value, '\''));
  return "{" + join(entries) + "}";
}

std::string create_type(const Side& to, const std::string& name, const UserType& type) {
  std::vector<std::string> fields;
  for (std::size_t i = 0; i < type.field_names.size(); ++i)
    fields.push_back(cql::quote_if_needed(type.field_names[i]) + " " + type.field_types.at(i));
  return fmt::format("CREATE TYPE {}.{} ({})", cql::quote_if_needed(to.keyspace),
                     cql::quote_type_if_needed(name), join(fields));
}

std::string create_table(const Side& to, const Table& table, const TextMap& options) {
  std::vector<std::string> columns;
  std::vector<std::string> key{"(" + table.names(0, table.partition_size) + ")"};
  std::vector<std::string> order;
  for (const Column& column : table.columns) {
    columns.push_back(column.cql + " " + column.type +
                      (column.kind == Column::Kind::kStatic ? " STATIC" : ""));
    if (column.kind != Column::Kind::kClustering) continue;
    key.push_back(column.cql);
    order.push_back(column.cql + (column.is_descending ? " DESC" : " ASC"));
  }
  std::vector<std::string> clauses;
  if (!order.empty()) clauses.push_back("CLUSTERING ORDER BY (" + join(order) + ")");
  for (const auto& [name, value] : options) clauses.push_back(fmt::format("{} = {}", name, value));
  return fmt::format("CREATE TABLE {} ({}, PRIMARY KEY ({})) WITH {}", qualified(to, table.name),
                     join(columns), join(key), join(clauses, " AND "));
}

std::string create_index(const Side& to, Index index) {
  const auto target = index.options.extract("target");
  const auto kind = index.options.extract("class_name");
  return fmt::format("CREATE {}INDEX {} ON {} ({}){}{}", kind ? "CUSTOM " : "",
                     cql::quote_if_needed(index.name), qualified(to, index.table),
                     target ? target.mapped() : "", kind ? " USING " + quote(kind.mapped(), '\'') : "",
                     index.options.empty() ? "" : " WITH OPTIONS = " + map_literal(index.options));
}

/// A statement from DESCRIBE, with `to` for each `from` that qualifies a name.
std::string with_keyspace(std::string_view statement, const std::string& from, const std::string& to) {
  const std::string old_name = cql::quote_if_needed(from);
  std::string renamed;
  const char* copied = statement.data();
  cql::Lexer lexer(statement);
  for (cql::Token last, token = lexer.next(); token.kind != cql::Token::Kind::kEnd;
       last = std::exchange(token, lexer.next())) {
    if (!token.is(".") || last.text != old_name) continue;
    renamed.append(copied, last.text.data()).append(cql::quote_if_needed(to));
    copied = token.text.data();
  }
  return renamed.append(copied, statement.data() + statement.size());
}

class SchemaCopier {
 public:
  SchemaCopier(const Side& from, const Side& to, const Pairing& catalogs, std::ostream& out)
      : from_(from), to_(to), source_(catalogs.source), destination_(catalogs.destination), out_(out) {}

  Result<std::size_t> run(const Settings& settings) {
    TRY(copy_keyspace_itself(settings.replication));
    for (const std::string& name : source_.ordered_types(settings.tables.empty())) {
      if (!destination_.types.contains(name))
        TRY(require("the type " + name, to_.session.execute(create_type(to_, name, source_.types.at(name)))));
    }
    for (const auto& [name, table] : source_.tables) TRY(copy_table(table));
    TRY(copy_indexes(false));
    for (const Extra& extra : source_.extras) {
      if (std::ranges::count(destination_.extras, extra) == 0) TRY(copy_extra(extra));
    }
    return left_out_;
  }

  /// Those of vectors, or all the others. Gives how much it has left out so far.
  Result<std::size_t> copy_indexes(bool of_vectors) {
    for (const Index& index : source_.indexes) {
      if (is_of_vectors(index) == of_vectors && std::ranges::count(destination_.indexes, index) == 0)
        TRY(offer(fmt::format("index {} of {}", index.name, index.table), create_index(to_, index)));
    }
    return left_out_;
  }

 private:
  bool is_of_vectors(const Index& index) const {
    const auto table = source_.tables.find(index.table);
    const auto target = index.options.find("target");
    if (table == source_.tables.end() || target == index.options.end()) return false;
    return std::ranges::any_of(table->second.columns, [&](const Column& column) {
      return column.cql == target->second && column.type.starts_with("vector<");
    });
  }

  static Result<> require(const std::string& what, const Result<Rows>& created) {
    if (created) return {};
    return fail(created.error().code, "Cannot create {} in the destination: {}", what,
                created.error().message);
  }

  Result<> offer(const std::string& what, const std::string& statement) {
    const Result<Rows> created = to_.session.execute(statement);
    if (created || !is_refusal(created.error())) return require("the " + what, created);
    leave_out(what, created.error().message);
    return {};
  }

  void leave_out(const std::string& what, std::string_view why) {
    out_ << printable(fmt::format("Left out: {}. {}", what, why.substr(0, why.find('\n')))) << '\n';
    ++left_out_;
  }

  /// A database may accept more copies than it has nodes, and then fail every write.
  Result<> check_replication_fits() const {
    int all_nodes = 0;
    std::vector<std::string> centres;
    for (const auto& [centre, nodes] : destination_.nodes_by_data_centre) {
      all_nodes += nodes;
      centres.push_back(fmt::format("{} in {}", nodes, centre));
    }
    for (const auto& [centre, factor] : source_.replication) {
      const auto known = destination_.nodes_by_data_centre.find(centre);
      const int nodes = centre == "replication_factor"                     ? all_nodes
                        : known == destination_.nodes_by_data_centre.end() ? 0
                                                                           : known->second;
      if (parse_integer<int>(factor).value_or(0) <= nodes) continue;
      return invalid(
          "The source's replication, {}, does not fit the destination's nodes ({}): give "
          "--replication, with a number of copies or a CQL map",
          map_literal(source_.replication), join(centres));
    }
    return {};
  }

  Result<> copy_keyspace_itself(std::string replication) {
    if (destination_.has_keyspace) {
      if (!replication.empty()) out_ << "The keyspace exists, and keeps its replication\n";
      return {};
    }
    if (replication.empty()) {
      TRY(check_replication_fits());
      replication = map_literal(source_.replication);
    } else if (parse_integer<int>(replication)) {
      replication = map_literal({{"class", "NetworkTopologyStrategy"}, {"replication_factor", replication}});
    }
    return require("the keyspace " + to_.keyspace,
                   to_.session.execute(fmt::format(
                       "CREATE KEYSPACE {} WITH replication = {} AND durable_writes = {}",
                       cql::quote_if_needed(to_.keyspace), replication, source_.has_durable_writes)));
  }

  Result<> copy_table(const Table& table) {
    if (table.was_view) {
      out_ << printable(
                  fmt::format("The view {} becomes a plain table, since the destination cannot keep it. "
                              "From now on the application must write to it too",
                              table.name))
           << '\n';
    }
    if (destination_.tables.contains(table.name)) return {};
    const std::string what = "the table " + table.name;
    const Result<Rows> created = to_.session.execute(create_table(to_, table, table.options));
    if (created || !is_refusal(created.error())) return require(what, created);
    // An option may be at fault. Those that decide what becomes of the data must hold; the rest is tuning.
    TextMap tuning = table.options;
    TextMap essential;
    for (const char* name : {"default_time_to_live", "gc_grace_seconds"})
      essential.insert(tuning.extract(name));
    TRY(require(what, to_.session.execute(create_table(to_, table, essential))));
    for (const auto& [name, value] : tuning) {
      TRY(offer(fmt::format("option {} of {}", name, table.name),
                fmt::format("ALTER TABLE {} WITH {} = {}", qualified(to_, table.name), name, value)));
    }
    return {};
  }

  Result<> copy_extra(const Extra& extra) {
    const std::string what =
        extra.kind + " " + extra.name + (extra.table.empty() ? "" : " of " + extra.table);
    if (!extra.is_described) {
      leave_out(what, extra.kind == "mask"
                          ? "The values are copied as this role sees them: masked, unless it has UNMASK"
                          : "Its Java class is not in the database");
      return {};
    }
    const Result<Rows> described =
        from_.session.execute(fmt::format("DESCRIBE {} {}", extra.kind, qualified(from_, extra.name)));
    if (!described && is_refusal(described.error())) {
      leave_out(what, "The source cannot DESCRIBE it");
      return {};
    }
    for (const Row row : TRY(described)) {
      TRY(offer(what,
                with_keyspace(TRY(row.get<std::string>("create_statement")), from_.keyspace, to_.keyspace)));
    }
    return {};
  }

  const Side& from_;
  const Side& to_;
  const Catalog& source_;
  const Catalog& destination_;
  std::ostream& out_;
  std::size_t left_out_ = 0;
};

}  // namespace

Result<std::size_t> copy_schema(const Side& from, const Side& to, const Pairing& catalogs,
                                const Settings& settings, std::ostream& out) {
  return SchemaCopier(from, to, catalogs, out).run(settings);
}

Result<std::size_t> copy_vector_indexes(const Side& from, const Side& to, const Pairing& catalogs,
                                        std::ostream& out) {
  return SchemaCopier(from, to, catalogs, out).copy_indexes(true);
}

}  // namespace sibila::tools::copy
