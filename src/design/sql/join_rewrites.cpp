#include "design/sql/join_rewrites.h"

#include "design/model/lists.h"
#include "design/sql/expression.h"
#include "design/sql/schema_reader.h"

namespace sibila::design {
namespace {

/// A table in FROM.
struct Joined {
  Node relation;
  const SourceTable* table = nullptr;
  std::string alias;
  bool is_left = false;
  std::vector<Node> on;  ///< Of a LEFT JOIN. Those of an inner one count as WHERE's.

  /// Whether it is a reference that can be to this table. A star has no name.
  bool may_own(Node reference) const {
    if (!reference["ColumnRef"]) return false;
    const Names words = reference["ColumnRef"]["fields"].names();
    return words.size() > 1 ? words[words.size() - 2] == alias : words[0].empty() || table->find(words[0]);
  }

  /// It may err towards yes: in a subquery a bare name may be another table's.
  bool is_mentioned_in(Node node) const {
    if (parameter_name(node)) return false;
    if (is_call(node, "embed", 1)) return has(mentioned_columns(node), alias);
    return may_own(node) ||
           std::ranges::any_of(node.items(), [&](Node item) { return is_mentioned_in(item); });
  }
};

Tree conjunction(const std::vector<Node>& conditions) {
  return node_tree("BoolExpr",
                   {{"boolop", text_tree("AND_EXPR")}, {"args", list_tree(mapped(conditions, &Node::tree))}});
}

Tree subquery(const char* kind, const Joined& joined, Node output, const std::vector<Node>& conditions) {
  const Tree select =
      node_tree("SelectStmt", {{"targetList", list_tree({node_tree("ResTarget", {{"val", output.tree()}})})},
                               {"fromClause", list_tree({joined.relation.tree()})},
                               {"whereClause", conjunction(conditions)},
                               {"limitOption", text_tree("LIMIT_OPTION_DEFAULT")},
                               {"op", text_tree("SETOP_NONE")}});
  return node_tree("SubLink", {{"subLinkType", text_tree(kind)}, {"subselect", select}});
}

/// The two sides of an equation, with a column of `joined` first.
std::optional<std::pair<Node, Node>> equation_of(const Joined& joined, Node condition) {
  const Node fields = condition["A_Expr"];
  if (fields["kind"].text() != "AEXPR_OP" || fields["name"].last_name() != "=") return std::nullopt;
  if (joined.may_own(fields["lexpr"])) return std::pair(fields["lexpr"], fields["rexpr"]);
  if (joined.may_own(fields["rexpr"])) return std::pair(fields["rexpr"], fields["lexpr"]);
  return std::nullopt;
}

class JoinRewriter {
 public:
  JoinRewriter(const Tree& select, const SourceTables& tables)
      : original_(select), select_(select), tables_(tables) {}

  std::optional<Tree> rewrite() {
    const std::vector<Node> from = original_["fromClause"].items();
    for (const Node item : from) {
      // After a comma, a LEFT JOIN would come to follow other tables too.
      if ((from.size() > 1 && item["JoinExpr"]) || !read_from(item, false)) return std::nullopt;
    }
    add_conditions(original_["whereClause"]);
    if (joined_.size() < 2) return std::nullopt;
    for (const auto rewriting :
         {&JoinRewriter::make_inner, &JoinRewriter::make_membership, &JoinRewriter::make_outputs}) {
      for (std::size_t i = joined_.size(); i-- > 0;) {
        if ((this->*rewriting)(i)) return finish();
      }
    }
    return std::nullopt;
  }

 private:
  void add_conditions(Node condition) {
    std::ranges::copy(conjunct_nodes(condition), std::back_inserter(where_));
  }

  /// Whether it is a table, or tables joined one after another by ON.
  bool read_from(Node item, bool is_left) {
    if (const Node relation = item["RangeVar"]) {
      const Node alias = relation["alias"] ? relation["alias"]["aliasname"] : relation["relname"];
      joined_.push_back({item, find_source(tables_, relation_name(relation)), alias.text(), is_left});
      return joined_.back().table != nullptr;
    }
    const Node join = item["JoinExpr"];
    const std::string type = join["jointype"].text();
    if ((type != "JOIN_INNER" && type != "JOIN_LEFT") || join["usingClause"] || join["isNatural"] ||
        join["alias"] || !join["rarg"]["RangeVar"] || !read_from(join["larg"], false) ||
        !read_from(join["rarg"], type == "JOIN_LEFT"))
      return false;
    if (type == "JOIN_LEFT") joined_.back().on = conjunct_nodes(join["quals"]);
    if (type == "JOIN_INNER") add_conditions(join["quals"]);
    return true;
  }

  bool make_inner(std::size_t index) {
    Joined& joined = joined_[index];
    const auto drops_nulls = [&](Node condition) {
      const Node fields = condition["A_Expr"];
      return fields["kind"].text() == "AEXPR_OP" && comparisons().contains(fields["name"].last_name()) &&
             (joined.may_own(fields["lexpr"]) || joined.may_own(fields["rexpr"]));
    };
    if (!joined.is_left || std::ranges::none_of(where_, drops_nulls)) return false;
    joined.is_left = false;
    std::ranges::copy(std::exchange(joined.on, {}), std::back_inserter(where_));
    return true;
  }

  bool make_membership(std::size_t index) {
    const Joined& joined = joined_[index];
    if (joined.is_left || !can_leave(index)) return false;
    std::optional<std::pair<Node, Node>> link;
    std::vector<Node> own;
    std::vector<Node> others;
    Names fixed;
    for (const Node condition : where_) {
      if (!joined.is_mentioned_in(condition)) {
        others.push_back(condition);
        continue;
      }
      const auto sides = equation_of(joined, condition);
      const bool is_link = sides && sides->second["ColumnRef"] && !joined.may_own(sides->second);
      const bool is_given = sides && (sides->second["SubLink"] || !mentions_column(sides->second));
      if (is_link || is_given) fixed.push_back(sides->first["ColumnRef"]["fields"].last_name());
      if (is_link && !link) {
        link = sides;
      } else {
        own.push_back(condition);
      }
    }
    const auto is_fixed = [&](const Names& unique) { return has_all(fixed, unique); };
    if (!link || own.empty() || std::ranges::none_of(joined.table->uniques, is_fixed)) return false;
    new_condition_ = subquery("ANY_SUBLINK", joined, link->first, own);
    set_member(new_condition_.children[0], "testexpr", link->second.tree());
    where_ = std::move(others);
    where_.emplace_back(new_condition_);
    joined_.erase(joined_.begin() + static_cast<std::ptrdiff_t>(index));
    return true;
  }

  bool make_outputs(std::size_t index) {
    if (!can_leave(index, "targetList") || !original_["targetList"]) return false;
    Joined joined = joined_[index];
    std::vector<Node> others;
    for (const Node condition : where_) {
      const bool is_its_own = joined.is_mentioned_in(condition);
      if (is_its_own && joined.is_left) return false;
      (is_its_own ? joined.on : others).push_back(condition);
    }
    Tree outputs = original_["targetList"].tree();
    std::size_t count = 0;
    if (!replace_columns_of(joined, outputs, count) || count == 0) return false;
    set_member(select_, "targetList", std::move(outputs));
    where_ = std::move(others);
    if (!joined.is_left) {
      const Tree anything = node_tree("A_Const", {{"isnull", text_tree("true")}});
      new_condition_ = subquery("EXISTS_SUBLINK", joined, Node(anything), joined.on);
      where_.emplace_back(new_condition_);
    }
    joined_.erase(joined_.begin() + static_cast<std::ptrdiff_t>(index));
    return true;
  }

  /// Whether each reference to the table could become a subquery.
  static bool replace_columns_of(const Joined& joined, Tree& tree, std::size_t& count) {
    const Node node(tree);
    if (!joined.is_mentioned_in(node)) return true;
    if (node["SubLink"] || is_aggregate(node) || is_call(node, "embed", 1)) return false;
    if (!node["ColumnRef"]) {
      return std::ranges::all_of(tree.children,
                                 [&](Tree& child) { return replace_columns_of(joined, child, count); });
    }
    if (node["ColumnRef"]["fields"].last_name().empty()) return false;
    ++count;
    tree.children = subquery("EXPR_SUBLINK", joined, node, joined.on).children;
    return true;
  }

  /// Whether FROM can do without the table. Only its own ON, WHERE and the clause `excepted` may mention it.
  bool can_leave(std::size_t index, std::string_view excepted = "") const {
    if (index == 0 && joined_[1].is_left) return false;
    const Joined& joined = joined_[index];
    const auto mentions_it = [&](Node node) { return joined.is_mentioned_in(node); };
    const auto is_in_its_on = [&](const Joined& other) {
      return &other != &joined && std::ranges::any_of(other.on, mentions_it);
    };
    const auto is_in_clause = [&](Node clause) {
      const std::string& name = clause.tree().key;
      return name != "fromClause" && name != "whereClause" && name != excepted && mentions_it(clause);
    };
    return std::ranges::none_of(joined_, is_in_its_on) &&
           std::ranges::none_of(original_.items(), is_in_clause);
  }

  Tree finish() {
    Tree from = joined_[0].relation.tree();
    for (const Joined& joined : std::span(joined_).subspan(1)) {
      from = node_tree("JoinExpr", {{"jointype", text_tree(joined.is_left ? "JOIN_LEFT" : "JOIN_INNER")},
                                    {"larg", from},
                                    {"rarg", joined.relation.tree()},
                                    {"quals", conjunction(joined.on)}});
    }
    set_member(select_, "fromClause", list_tree({from}));
    set_member(select_, "whereClause", conjunction(where_));
    return select_;
  }

  Node original_;
  Tree select_;
  const SourceTables& tables_;
  std::vector<Joined> joined_;
  std::vector<Node> where_;
  Tree new_condition_;  ///< `where_` points to it.
};

}  // namespace

bool rewrite_a_join(Tree& script, const SourceTables& tables) {
  Tree& select = statement_fields(script);
  std::optional<Tree> rewritten = JoinRewriter(select, tables).rewrite();
  if (!rewritten) return false;
  select = *std::move(rewritten);
  return true;
}

}  // namespace sibila::design
