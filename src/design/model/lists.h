#pragma once

#include <algorithm>
#include <functional>
#include <type_traits>
#include <vector>

// The designer's sets are short, and their order shows in its output, so they are vectors.
namespace sibila::design {

template <typename List, typename Item>
bool has(const List& list, const Item& item) {
  return std::find(list.begin(), list.end(), item) != list.end();
}

template <typename Item>
bool has_all(const std::vector<Item>& list, const std::vector<Item>& items) {
  return std::ranges::all_of(items, [&](const Item& item) { return has(list, item); });
}

template <typename Item>
bool has_any(const std::vector<Item>& list, const std::vector<Item>& items) {
  return std::ranges::any_of(items, [&](const Item& item) { return has(list, item); });
}

template <typename Item>
bool same_items(const std::vector<Item>& a, const std::vector<Item>& b) {
  return has_all(a, b) && has_all(b, a);
}

/// Whether it was new.
template <typename Item>
bool add_once(std::vector<Item>& list, const std::type_identity_t<Item>& item) {
  if (has(list, item)) return false;
  list.push_back(item);
  return true;
}

template <typename Item>
void add_each_once(std::vector<Item>& list, const std::vector<Item>& items) {
  for (const Item& item : items) add_once(list, item);
}

template <typename Item>
std::vector<Item> without(std::vector<Item> list, const std::vector<Item>& items) {
  std::erase_if(list, [&](const Item& item) { return has(items, item); });
  return list;
}

template <typename List, typename Function>
auto mapped(const List& list, const Function& function) {
  std::vector<std::decay_t<std::invoke_result_t<Function, const typename List::value_type&>>> results;
  for (const auto& item : list) results.push_back(std::invoke(function, item));
  return results;
}

/// The first item whose `member` is `value`, or null.
template <typename List, typename Value, typename Member>
auto* find_by(List& list, const Value& value, Member member) {
  const auto found = std::ranges::find(list, value, member);
  return found == list.end() ? nullptr : &*found;
}

}  // namespace sibila::design
