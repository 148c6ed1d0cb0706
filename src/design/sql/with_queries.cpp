#include "design/sql/with_queries.h"

#include "design/model/lists.h"
#include "design/sql/expression.h"

namespace sibila::design {
namespace {

/// Each use copies a query, so a chain of them could double at every step.
constexpr std::size_t kMostUses = 16;

bool names_relation(Node node, const std::string& name) {
  const Node relation = node["RangeVar"];
  if (relation && !relation["schemaname"] && relation["relname"].text() == name) return true;
  return std::ranges::any_of(node.items(), [&](Node item) { return names_relation(item, name); });
}

bool has_inner_with(Node node) {
  return node["withClause"] || std::ranges::any_of(node.items(), has_inner_with);
}

/// The fields of `query`, with the outputs that `use` picks. Nothing if `use` does more than pick, or if
/// fewer outputs could change the rows.
std::optional<Tree> picked_from(Node query, Node use) {
  // Every SELECT has a limitOption and an op too.
  if (use.items().size() != 4 || use["fromClause"].items().size() != 1) return std::nullopt;
  if (use["fromClause"].first()["RangeVar"]["alias"]["colnames"]) return std::nullopt;
  const std::vector<Node> outputs = query["targetList"].items();
  Trees picked;
  for (const Node item : use["targetList"].items()) {
    const Node reference = item.fields()["val"]["ColumnRef"];
    if (!reference) return std::nullopt;
    const std::string name = reference["fields"].last_name();
    const std::size_t before = picked.size();
    for (const Node output : outputs) {
      if (name.empty() || item_name(output) == name) picked.push_back(output.tree());
    }
    if (picked.size() == before) return std::nullopt;
    if (item.fields()["name"]) set_member(picked.back().children[0], "name", item.fields()["name"].tree());
  }
  Tree select = query.tree();
  set_member(select, "targetList", list_tree(std::move(picked)));
  const bool is_whole = types::to_json(select) == types::to_json(query.tree());
  const bool rests_on_outputs = query["distinctClause"] || query["groupClause"] || query["sortClause"] ||
                                mentions_aggregate(query["targetList"]);
  return is_whole || !rests_on_outputs ? std::optional(std::move(select)) : std::nullopt;
}

/// Whether every use of `name` under `tree` could be replaced by `query`.
bool replace_uses(Tree& tree, const std::string& name, Node query, std::size_t& uses) {
  const Node from = Node(tree)["fromClause"].first();
  if (tree.key == "SelectStmt" && from["RangeVar"] && names_relation(from, name)) {
    std::optional<Tree> select = picked_from(query, Node(tree));
    if (!select || ++uses > kMostUses) return false;
    tree.children = std::move(select->children);
    return true;
  }
  if (Node(tree)["RangeVar"]) return !names_relation(Node(tree), name);
  return std::ranges::all_of(tree.children,
                             [&](Tree& child) { return replace_uses(child, name, query, uses); });
}

}  // namespace

void inline_with_queries(Tree& script) {
  Tree& original = statement_fields(script);
  const Node with = Node(original)["withClause"];
  if (!with || with["recursive"]) return;
  Tree statement = original;
  remove_member(statement, "withClause");
  if (has_inner_with(Node(statement)) || has_inner_with(with)) return;
  // From the last to the first, since each may use those before it.
  std::vector<Node> definitions = with["ctes"].items();
  std::ranges::reverse(definitions);
  std::size_t uses = 0;
  for (const Node definition : definitions) {
    const Node fields = definition.fields();
    const Node query = fields["ctequery"]["SelectStmt"];
    if (!query["targetList"] || fields["aliascolnames"] || mentions_chance(query) ||
        !replace_uses(statement, fields["ctename"].text(), query, uses))
      return;
  }
  original = std::move(statement);
}

}  // namespace sibila::design
