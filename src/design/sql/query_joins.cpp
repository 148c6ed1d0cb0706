// FROM, and the joins: finds the one table whose rows are the answer's, and how each other hangs from it.
#include "base/nearest.h"
#include "base/text.h"
#include "design/model/lists.h"
#include "design/sql/query_reader.h"

namespace sibila::design {
namespace {

constexpr std::size_t kMostRelations = 12;
/// The changed row may be any of them, so the write plan grows severalfold with each.
constexpr std::ptrdiff_t kMostOfOneTable = 4;

bool is_backed_by(const ForeignKey& key, const Join& join) {
  if (key.parent != join.table || !key.is_certain || key.columns.size() != join.from.size()) return false;
  for (std::size_t i = 0; i < join.from.size(); ++i) {
    const auto found = std::ranges::find(key.columns, join.from[i]);
    if (found == key.columns.end() || key.parent_columns[found - key.columns.begin()] != join.to[i])
      return false;
  }
  return true;
}

}  // namespace

Result<QueryReader::Scope> QueryReader::read_from(Node item) {
  if (item["JoinExpr"]) return read_join(item.fields());
  const Node relation = item["RangeVar"];
  if (!relation) return unhandled(item, "A subquery or a function in FROM");
  return read_relation(relation);
}

Result<QueryReader::Scope> QueryReader::read_relation(Node relation) {
  const SourceTable* table = TRY(read_table(relation));
  if (relation["alias"]["colnames"]) return unhandled(relation, "An alias that renames columns");
  if (relations_.size() == kMostRelations) return unhandled(relation, "A join of more than 12 tables");
  if (std::ranges::count(relations_, table, &Relation::table) == kMostOfOneTable)
    return unhandled(relation, "One table more than four times in a join");
  const std::string alias = (relation["alias"] ? relation["alias"]["aliasname"] : relation["relname"]).text();
  if (find_by(relations_, alias, &Relation::alias))
    return invalid_at(statement_.place_of(relation), "two tables are called {}; give one an alias", alias);
  relations_.push_back({alias, table});
  return mapped(table->column_names(),
                [&](const std::string& column) { return NamedTerm{column, table->term(alias, column)}; });
}

Result<QueryReader::Scope> QueryReader::read_join(Node join) {
  const bool is_left = join["jointype"].text() == "JOIN_LEFT";
  if (!is_left && join["jointype"].text() != "JOIN_INNER")
    return unhandled(join["rarg"], "A RIGHT or FULL JOIN", {"Turn it round, as a LEFT JOIN."});
  if (join["alias"] || (is_left && join["rarg"]["JoinExpr"])) return unhandled(join, "A join in parentheses");
  const Scope left = TRY(read_from(join["larg"]));
  const Scope right = TRY(read_from(join["rarg"]));
  relations_.back().is_optional |= is_left;
  const std::string optional_alias = is_left ? relations_.back().alias : "";

  Names shared = join["usingClause"].names();
  for (const NamedTerm& column : left) {
    if (join["isNatural"] && find_by(right, column.name, &NamedTerm::name)) add_once(shared, column.name);
  }
  Scope scope;
  for (const std::string& name : shared) {
    const NamedTerm* a = find_by(left, name, &NamedTerm::name);
    const NamedTerm* b = find_by(right, name, &NamedTerm::name);
    if (!a || !b)
      return invalid_at(statement_.place_of(join["rarg"]), "{} is not on both sides of USING", name);
    links_.push_back({a->term, b->term, optional_alias});
    scope.push_back(*a);
  }
  for (const Scope* side : {&left, &right}) {
    std::ranges::copy_if(*side, std::back_inserter(scope),
                         [&](const NamedTerm& one) { return !has(shared, one.name); });
  }
  TRY(split_condition(join["quals"], scope, optional_alias));
  return scope;
}

Result<> QueryReader::split_condition(Node condition, const Scope& scope, const std::string& optional_alias) {
  if (!condition) return {};
  if (condition["BoolExpr"]["boolop"].text() == "AND_EXPR") {
    for (const Node part : condition.fields()["args"].items())
      TRY(split_condition(part, scope, optional_alias));
    return {};
  }
  if (mentions_chance(condition)) return unhandled(condition, "A condition on a random value");
  if (TRY(add_links(condition["A_Expr"], scope, optional_alias))) return {};
  if (!optional_alias.empty())
    return unhandled(
        condition, "A condition other than the key in a LEFT JOIN's ON",
        {"Ask for the joined value, or for whether it EXISTS, by a subquery among the outputs."});
  conjuncts_.push_back({condition, scope});
  return {};
}

Result<bool> QueryReader::add_links(Node comparison, const Scope& scope, const std::string& optional_alias) {
  if (comparison["kind"].text() != "AEXPR_OP" || comparison["name"].last_name() != "=") return false;
  const auto members = [](Node side) {
    return side["RowExpr"] ? side.fields()["args"].items() : std::vector{side};
  };
  const std::vector<Node> left = members(comparison["lexpr"]);
  const std::vector<Node> right = members(comparison["rexpr"]);
  if (left.size() != right.size()) return false;
  std::vector<Link> links;
  for (std::size_t i = 0; i < left.size(); ++i) {
    if (!left[i]["ColumnRef"] || !right[i]["ColumnRef"]) return false;
    if (is_outer_column(left[i], scope) || is_outer_column(right[i], scope)) return false;
    links.push_back({TRY(find_column(left[i], scope)), TRY(find_column(right[i], scope)), optional_alias});
    if (links.back().a.row == links.back().b.row) return false;
  }
  links_.insert(links_.end(), links.begin(), links.end());
  return true;
}

Result<Term> QueryReader::find_column(Node reference, const Scope& scope) {
  const Names words = reference["ColumnRef"]["fields"].names();
  const std::string& name = words.back();
  const Place place = statement_.place_of(reference);
  if (name.empty()) return unhandled(reference, "A whole row as a value");
  if (is_outer_column(reference, scope))
    return unhandled(
        reference, "This use of an outer query's column",
        {"A subquery may only make its own columns equal to those of the query just outside it."});
  if (words.size() == 1) {
    const auto count = std::ranges::count(scope, name, &NamedTerm::name);
    if (count == 1) return find_by(scope, name, &NamedTerm::name)->term;
    if (count > 1) return invalid_at(place, "several tables have a column {}; say which", name);
    return invalid_at(place, "there is no column {}.{}", name,
                      suggestion(name, mapped(scope, &NamedTerm::name)));
  }
  const std::string& alias = words[words.size() - 2];
  const Relation* relation = find_by(relations_, alias, &Relation::alias);
  if (!relation) return invalid_at(place, "{} is not in the FROM clause", alias);
  // An ON sees only the tables of its join, and then those of the outer query.
  if (outer_ && !find_by(scope, alias, [](const NamedTerm& one) { return one.term.row; }) &&
      outer_->has_column(reference))
    return unhandled(reference, "An alias that is both a subquery's and its outer query's", {"Rename one."});
  const Names columns = relation->table->column_names();
  if (!has(columns, name))
    return invalid_at(place, "{} has no column {}.{}", relation->table->name, name,
                      suggestion(name, columns));
  return relation->table->term(alias, name);
}

Term QueryReader::settled(const Term& column) const {
  const std::string& path = paths_.at(column.row);
  if (!path.empty() && !find_by(relations_, column.row, &Relation::alias)->is_optional) {
    const Join& join = query_.rows.join_at(path);
    if (const auto found = std::ranges::find(join.to, column.text); found != join.to.end()) {
      const auto parent = std::ranges::find(paths_, join.parent, [](const auto& one) { return one.second; });
      return settled(
          query_.rows.table_at(join.parent).term(parent->first, join.from[found - join.to.begin()]));
    }
  }
  return column_term(path, column.text, column.type);
}

/// Joins `relation` to its parent, if their links cover one of its keys.
bool QueryReader::attach(const Relation& relation, const std::string& parent_alias,
                         std::vector<Link>& unused) {
  RowSet& rows = query_.rows;
  for (const Names& unique : relation.table->uniques) {
    if (model_.has_views && !same_items(unique, relation.table->key)) continue;
    Join join{.parent = paths_.at(parent_alias), .table = relation.table, .to = unique};
    std::vector<Link> rest = unused;
    for (const std::string& name : unique) {
      const Term to = relation.table->term(relation.alias, name);
      const auto link = std::ranges::find_if(rest, [&](const Link& one) {
        return one.optional_alias == (relation.is_optional ? relation.alias : "") &&
               (model_.has_views ? one.a.type == one.b.type : are_comparable(one.a.type, one.b.type)) &&
               ((one.a == to && one.b.row == parent_alias) || (one.b == to && one.a.row == parent_alias));
      });
      if (link == rest.end() || !add_once(join.from, (link->a == to ? link->b : link->a).text)) break;
      rest.erase(link);
    }
    if (join.from.size() < unique.size()) continue;
    join.path = fmt::format("{}/{}>{}({})", join.parent, sibila::join(join.from), join.table->name,
                            sibila::join(unique));
    join.is_certain = std::ranges::any_of(rows.table_at(join.parent).foreign_keys,
                                          [&](const ForeignKey& key) { return is_backed_by(key, join); });
    add_once(rows.joins, join);
    paths_[relation.alias] = join.path;
    unused = std::move(rest);
    if (relation.is_optional) return true;
    for (const Term& from : rows.from_terms(join)) rows.require(from);
    if (!join.is_certain) rows.require(join.table->term(join.path, join.to[0]));
    return true;
  }
  return false;
}

bool QueryReader::try_root(const Relation& root) {
  query_.rows = {.root = root.table};
  paths_ = {{root.alias, ""}};
  std::vector<Link> unused = links_;
  Names reached{root.alias};
  for (std::size_t next = 0; next < reached.size(); ++next) {
    for (const Relation& relation : relations_) {
      if (!has(reached, relation.alias) && attach(relation, reached[next], unused))
        reached.push_back(relation.alias);
    }
  }
  if (reached.size() < relations_.size()) return false;
  if (std::ranges::any_of(unused, [](const Link& link) { return !link.optional_alias.empty(); }))
    return false;
  for (const Link& link : unused)
    add_once(query_.rows.conditions, compare(settled(link.a), "=", settled(link.b)));
  return true;
}

Result<> QueryReader::settle_joins(Node select) {
  if (std::ranges::any_of(relations_, [&](const Relation& one) { return !one.is_optional && try_root(one); }))
    return {};
  Names choices{
      "Ask one query for each table that has many rows, and put the answers together in the application.",
      model_.has_views
          ? "A view joins to a primary key, by columns of its types. For a row by another unique set, write "
            "a subquery."
          : "If a join does match one row at most, say so with UNIQUE, and join on that key alone."};
  if (find_by(relations_, true, &Relation::is_optional)) {
    choices.emplace_back("Write JOIN for LEFT JOIN, if rows with no match may be left out.");
  } else {
    choices.emplace_back("If one table only picks rows of the other, write that as IN of a subquery.");
    choices.push_back(fmt::format(
        "For a feed, add a timeline table with a row for each match of {}, and query that. The application "
        "writes it with each new item, a row for each reader.",
        listed(mapped(relations_, [](const Relation& one) { return one.table->name; }))));
  }
  return refuse(
      select["fromClause"],
      "A row of the answer must be one row of one table, with at most one row of each other table beside "
      "it. These joins do not lead by keys from one table to all the others.",
      std::move(choices));
}

}  // namespace sibila::design
