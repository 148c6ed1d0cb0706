#pragma once

#include <boost/intrusive/set.hpp>

#include "store/key.h"

/// Ordered sets whose nodes lie in an arena, and their keys.
namespace sibila::store {

using TreeHook = boost::intrusive::set_base_hook<boost::intrusive::link_mode<boost::intrusive::normal_link>,
                                                 boost::intrusive::optimize_size<true>>;

/// An ordered set of nodes that have a TreeHook and a `sort_key()`.
template <typename Node, typename SortKey, typename Less = std::less<>>
struct TreeOf {
  struct KeyOf {
    using type = SortKey;  // NOLINT(readability-identifier-naming): Boost asks for this name.
    SortKey operator()(const Node& node) const { return node.sort_key(); }
  };
  using Type =
      boost::intrusive::set<Node, boost::intrusive::key_of_value<KeyOf>, boost::intrusive::compare<Less>,
                            boost::intrusive::constant_time_size<false>>;
};

/// A key among those of all tables.
struct TableKey {
  TableId table = 0;
  Key key;

  friend bool operator<(const TableKey& a, const TableKey& b) {
    return a.table != b.table ? a.table < b.table : a.key < b.key;
  }
};

struct BytesLess {
  bool operator()(BytesView a, BytesView b) const { return compare_bytes(a, b) < 0; }
};

}  // namespace sibila::store
