#include "design/sql/tree_edits.h"

#include "design/model/lists.h"

namespace sibila::design {

Tree text_tree(std::string text) {
  return {.kind = Tree::Kind::kString, .text = std::move(text)};
}

Tree list_tree(Trees items) {
  for (Tree& item : items) item.key.clear();
  return {.kind = Tree::Kind::kArray, .children = std::move(items)};
}

Tree object_tree(std::initializer_list<std::pair<const char*, Tree>> members) {
  Tree object{.kind = Tree::Kind::kObject};
  for (const auto& [key, value] : members) set_member(object, key, value);
  return object;
}

Tree node_tree(const char* type, std::initializer_list<std::pair<const char*, Tree>> fields) {
  return object_tree({{type, object_tree(fields)}});
}

void set_member(Tree& object, const std::string& key, Tree value) {
  value.key = key;
  Tree* known = find_by(object.children, key, &Tree::key);
  (known ? *known : object.children.emplace_back()) = std::move(value);
}

void remove_member(Tree& object, const std::string& key) {
  std::erase_if(object.children, [&](const Tree& member) { return member.key == key; });
}

Tree& statement_fields(Tree& script) {
  Tree& first = find_by(script.children, "stmts", &Tree::key)->children.front();
  return find_by(first.children, "stmt", &Tree::key)->children.front();
}

}  // namespace sibila::design
