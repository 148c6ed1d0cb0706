#pragma once

#include <map>
#include <mutex>

#include "replica/vectors/loaded_graph.h"
#include "store/store.h"

namespace sibila::replica {

/// The graphs that are in memory. They borrow up to half of the store's cache. Searches find them from any
/// thread, and GraphBuilder does the rest.
class GraphCache {
 public:
  struct Key {
    schema::Generation index = 0;
    GraphId graph = 0;

    auto operator<=>(const Key&) const = default;
  };

  GraphCache(store::Store& store, const Clock& clock)
      : store_(store), clock_(clock), capacity_(store.limits().cache / 2) {}

  /// A graph takes no more nodes once it is this large.
  std::size_t largest_graph() const;
  std::size_t bytes_of(schema::Generation index) const;

  /// Null if it is not in memory. It counts as a use.
  std::shared_ptr<LoadedGraph> find(Key key);
  /// As find(), but it does not count as a use.
  std::shared_ptr<LoadedGraph> peek(Key key) const;

  /// Whether so many more bytes would fit in place of the graphs that have not been used lately. Those in use
  /// stay, or searches of more than fits would load each graph in turn, and find none.
  bool has_room_for(std::size_t bytes) const;
  /// Adds it, or gives it its new size. Others go if they must, the least lately used first.
  void keep(Key key, std::shared_ptr<LoadedGraph> graph, std::size_t bytes);
  void forget_if(const std::function<bool(Key)>& goes);

 private:
  struct Entry {
    std::shared_ptr<LoadedGraph> graph;
    std::size_t bytes = 0;
    Timestamp used_at = 0;
  };

  std::size_t total_bytes() const;

  store::Store& store_;
  const Clock& clock_;
  const std::size_t capacity_;
  mutable std::mutex mutex_;
  std::map<Key, Entry> entries_;
};

}  // namespace sibila::replica
