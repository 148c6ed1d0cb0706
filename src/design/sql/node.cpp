#include "design/sql/node.h"

#include "base/text.h"
#include "design/model/lists.h"

namespace sibila::design {

Node Node::operator[](std::string_view key) const {
  const types::JsonTree* child = tree_ ? find_by(tree_->children, key, &types::JsonTree::key) : nullptr;
  return child ? Node(*child) : Node();
}

std::string_view Node::kind() const {
  const Node only = fields();
  return only ? std::string_view(only.tree_->key) : "";
}

Node Node::first() const {
  return tree_ && !tree_->children.empty() ? Node(tree_->children.front()) : Node();
}

std::vector<Node> Node::items() const {
  if (!tree_) return {};
  return mapped(tree_->children, [](const types::JsonTree& child) { return Node(child); });
}

Names Node::names() const {
  return mapped(items(), [](Node item) { return item["String"]["sval"].text(); });
}

std::string Node::last_name() const {
  const Names all = names();
  return all.empty() ? "" : all.back();
}

std::optional<std::size_t> Node::offset() const {
  std::optional<std::size_t> first = parse_integer<std::size_t>((*this)["location"].text());
  for (const Node child : items()) {
    const std::optional<std::size_t> other = child.offset();
    if (other && (!first || *other < *first)) first = other;
  }
  return first;
}

}  // namespace sibila::design
