#include "design/sql/named_parameters.h"

#include "base/text.h"
#include "design/model/lists.h"
#include "design/sql/node.h"
#include "design/sql/tokens.h"

namespace sibila::design {

ParameterNames mask_named_parameters(std::string& statement) {
  ParameterNames names;
  std::optional<SqlToken> token = next_token(statement, 0);
  if (!token || !has(Names{"select", "insert", "update", "delete", "with", "("}, to_lower(token->text)))
    return names;
  for (SqlToken last = *token; token; last = *token, token = next_token(statement, token->end())) {
    // As in the cast a::b, and the slice a[1:b].
    const bool continues_last =
        last.end() == token->offset && (last.is(":") || last.kind == SqlToken::Kind::kWord);
    if (!token->is(":") || continues_last) continue;
    const std::optional<SqlToken> name = next_token(statement, token->end());
    if (name && name->kind == SqlToken::Kind::kWord && name->offset == token->end())
      names[token->offset] = name->text;
  }
  for (const auto& [offset, name] : names)
    statement.replace(offset, name.size() + 1, "$1" + std::string(name.size() - 1, ' '));
  return names;
}

void restore_names(types::JsonTree& tree, const ParameterNames& names) {
  for (types::JsonTree& child : tree.children) restore_names(child, names);
  if (tree.key != "ParamRef") return;
  if (const auto named = names.find(Node(tree).offset().value_or(0)); named != names.end())
    tree.children.push_back({types::JsonTree::Kind::kString, named->second, "parameter"});
}

}  // namespace sibila::design
