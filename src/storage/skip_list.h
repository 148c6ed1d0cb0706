#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <memory>
#include <optional>

namespace sibila::storage {

/// An ordered list that only grows, for one writer and any number of readers, with no lock. It owns no
/// memory: a node's links lie just before its address, the lowest level's last.
///
/// A search takes `is_before(node)`, which must hold for the nodes up to some place and for none after it.
template <typename Node, int kLevels>
class SkipList {
 public:
  using Link = std::atomic<const Node*>;

  /// How many links to give a node. Each level has a quarter of the nodes of the one below.
  static int height_for(std::uint64_t random) { return std::min(kLevels, 1 + std::countr_zero(random) / 2); }

  static const Node* after(const Node* node) { return link_of(node, 0).load(std::memory_order_acquire); }
  /// Fetches a node, perhaps null, and its lowest link: they may lie in two lines of the cache.
  static void prefetch(const Node* node) {
    if (node == nullptr) return;
    __builtin_prefetch(&link_of(node, 0));
    __builtin_prefetch(reinterpret_cast<const char*>(node + 1) - 1);
  }
  const Node* first() const { return heads_[0].load(std::memory_order_acquire); }
  const Node* last() const {
    return around([](const Node* /*node*/) { return true; }).before;
  }

  struct Neighbours {
    const Node* before = nullptr;
    const Node* after = nullptr;
  };

  Neighbours around(auto is_before) const {
    return descend(is_before, 0, [](int /*level*/, const Neighbours& /*there*/) {});
  }

  /// Likewise, if that place is at most `most_steps` after `start`, a node that is before it.
  static std::optional<Neighbours> around_near(const Node* start, int most_steps, auto is_before) {
    for (Neighbours place{start}; most_steps > 0; place.before = place.after, --most_steps) {
      place.after = after(place.before);
      if (place.after == nullptr || !is_before(place.after)) return place;
    }
    return std::nullopt;
  }

  /// As insert(), for a node whose `place` is known: only the levels above the lowest are searched.
  void insert_between(const Node* node, int height, const Neighbours& place, auto is_before) {
    std::array<Neighbours, kLevels> places{place};
    if (height > 1) descend(is_before, 1, [&](int level, const Neighbours& there) { places[level] = there; });
    link_up(node, height, places);
  }

  /// `node` must have room for `height` links.
  void insert(const Node* node, int height, auto is_before) {
    std::array<Neighbours, kLevels> places;
    if (const Node* front = first(); front != nullptr && is_before(front)) {
      descend(is_before, 0, [&](int level, const Neighbours& there) { places[level] = there; });
    } else {
      for (int level = 0; level < height; ++level) places[level].after = heads_[level].load();
    }
    link_up(node, height, places);
  }

 private:
  static Link& link_of(const Node* node, int level) {
    return reinterpret_cast<Link*>(const_cast<Node*>(node))[-1 - level];
  }

  /// From the bottom up, so that a reader who finds it on one level can go on from it on all below.
  void link_up(const Node* node, int height, const std::array<Neighbours, kLevels>& places) {
    for (int level = 0; level < height; ++level) {
      const Neighbours& place = places[level];
      std::construct_at(&link_of(node, level), place.after);
      Link& to_it = place.before != nullptr ? link_of(place.before, level) : heads_[level];
      to_it.store(node, std::memory_order_release);
    }
  }

  Neighbours descend(auto& is_before, int lowest_level, auto on_level) const {
    Neighbours place;
    for (int level = kLevels - 1; level >= lowest_level; --level) {
      for (;;) {
        const Link& link = place.before != nullptr ? link_of(place.before, level) : heads_[level];
        const Node* next = link.load(std::memory_order_acquire);
        if (next == place.after || !is_before(next)) {
          place.after = next;
          break;
        }
        place.before = next;
      }
      on_level(level, place);
    }
    return place;
  }

  std::array<Link, kLevels> heads_{};
};

}  // namespace sibila::storage
