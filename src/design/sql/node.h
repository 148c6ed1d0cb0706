#pragma once

#include <string_view>
#include <vector>

#include "design/model/words.h"
#include "types/json_tree.h"

namespace sibila::design {

/// A view of a part of libpg_query's syntax tree. What is absent is an empty Node, whose parts are absent
/// too.
class Node {
 public:
  Node() = default;
  explicit Node(const types::JsonTree& tree) : tree_(&tree) {}

  explicit operator bool() const { return tree_ != nullptr; }
  Node operator[](std::string_view key) const;
  /// It must not be absent.
  const types::JsonTree& tree() const { return *tree_; }

  /// A node of any type is an object with one member: its type, and its fields.
  std::string_view kind() const;
  Node fields() const { return first(); }

  std::string text() const { return tree_ ? tree_->text : ""; }
  std::vector<Node> items() const;
  Node first() const;
  /// Of a list of String nodes.
  Names names() const;
  std::string last_name() const;

  /// The first place in the statement's text that any part of it has.
  std::optional<std::size_t> offset() const;

 private:
  const types::JsonTree* tree_ = nullptr;
};

}  // namespace sibila::design
