#include "store/memtable/partitions.h"

namespace sibila::store {
namespace {

/// A table and a token as one number, which compares without a branch.
__uint128_t prefix_of(TableId table, ring::Token token) {
  return __uint128_t{table} << 64 | static_cast<std::uint64_t>(token ^ ring::kMinToken);
}

/// The partitions of an index, or of a table of keys and values, have their first eight bytes for a token,
/// and often share them. The next eight then order them. It is 0 where it cannot tell.
std::uint64_t second_word_of(const Key& key) {
  constexpr std::size_t kWord = sizeof(std::uint64_t);
  if (key.partition.size() <= kWord || ordered_key(key.partition).token != key.token || key.ends_token)
    return 0;
  char word[kWord] = {};
  key.partition.copy(word, kWord, kWord);
  return load_big_endian<std::uint64_t>(word);
}

template <typename T>
void insert_at(T* items, std::size_t size, std::size_t index, T item) {
  std::copy_backward(items + index, items + size, items + size + 1);
  items[index] = item;
}

}  // namespace

struct MemoryPartitions::Entry {
  bool is_at(const TableKey& key) const { return token == key.key.token && partition->is_at(key); }

  TableId table = 0;
  ring::Token token = 0;
  std::uint64_t second_word = 0;
  MemoryPartition* partition = nullptr;
};

struct MemoryPartitions::Node {
  static constexpr std::size_t kCapacity = 16;

  /// How many of its entries are not above the key.
  std::size_t count_through(const TableKey& key) const {
    const __uint128_t prefix = prefix_of(key.table, key.key.token);
    const auto prefix_at = [&](std::size_t i) { return prefix_of(entries[i].table, entries[i].token); };
    // Without a branch, so that the reads of a node that is not in the processor's cache overlap.
    std::size_t through = 0;
    for (std::size_t i = 0; i < size; ++i) through += prefix_at(i) <= prefix ? 1 : 0;
    std::size_t below = through;
    while (below > 0 && prefix_at(below - 1) == prefix) --below;
    if (below == through) return through;
    const std::uint64_t word = second_word_of(key.key);
    return first_not(below, through, [&](std::size_t i) {
      const Entry& entry = entries[i];
      const bool words_decide = word != 0 && entry.second_word != 0 && word != entry.second_word;
      return words_decide ? entry.second_word < word : entry.partition->key() <= key.key;
    });
  }

  std::size_t size = 0;
  std::array<Entry, kCapacity> entries;
};

/// Entry i is the least under child i + 1.
struct MemoryPartitions::Branch : Node {
  std::array<Node*, kCapacity + 1> children{};
};

const MemoryPartitions::Entry* MemoryPartitions::last_through(const TableKey& key) const {
  if (root_ == nullptr) return nullptr;
  const Node* node = root_;
  for (std::size_t level = height_; level > 0; --level)
    node = static_cast<const Branch*>(node)->children[node->count_through(key)];
  // Only in the first leaf can the key be below every entry.
  const std::size_t count = node->count_through(key);
  return count != 0 ? &node->entries[count - 1] : nullptr;
}

MemoryPartitions::const_iterator MemoryPartitions::upper_bound(const TableKey& key) const {
  const Entry* last = last_through(key);
  return last != nullptr ? std::next(iterator_to(*last->partition)) : begin();
}

MemoryPartitions::const_iterator MemoryPartitions::lower_bound(const TableKey& key) const {
  const Entry* last = last_through(key);
  if (last == nullptr) return begin();
  return last->is_at(key) ? iterator_to(*last->partition) : std::next(iterator_to(*last->partition));
}

MemoryPartitions::const_iterator MemoryPartitions::find(const TableKey& key) const {
  const Entry* last = last_through(key);
  return last != nullptr && last->is_at(key) ? iterator_to(*last->partition) : end();
}

MemoryPartition& MemoryPartitions::find_or_add(Arena& arena, const TableKey& key) {
  Node& leaf = leaf_with_room(arena, key);
  const std::size_t count = leaf.count_through(key);
  if (count != 0 && leaf.entries[count - 1].is_at(key)) return *leaf.entries[count - 1].partition;
  MemoryPartition* const previous = count != 0 ? leaf.entries[count - 1].partition : nullptr;
  __builtin_prefetch(previous);
  auto& partition = arena.make<MemoryPartition>(key.key.partition);
  partition.table = key.table;
  partition.token = key.key.token;
  partition.key_size = key.key.partition.size();
  insert_at(leaf.entries.data(), leaf.size++, count,
            Entry{partition.table, partition.token, second_word_of(key.key), &partition});
  list_.insert_after(previous != nullptr ? list_.iterator_to(*previous) : list_.before_begin(), partition);
  return partition;
}

// Full nodes are split on the way down, so a parent always has room for a split child.
MemoryPartitions::Node& MemoryPartitions::leaf_with_room(Arena& arena, const TableKey& key) {
  if (root_ == nullptr) root_ = &arena.make<Node>();
  if (root_->size == Node::kCapacity) {
    auto& above = arena.make<Branch>();
    above.children[0] = std::exchange(root_, &above);
    ++height_;
  }
  Node* node = root_;
  for (std::size_t level = height_; level > 0; --level) {
    auto& branch = static_cast<Branch&>(*node);
    const std::size_t child = branch.count_through(key);
    node = branch.children[child];
    if (node->size < Node::kCapacity) continue;
    split_child(arena, branch, child, level == 1);
    node = branch.children[branch.count_through(key)];
  }
  return *node;
}

void MemoryPartitions::split_child(Arena& arena, Branch& parent, std::size_t child, bool is_leaf) {
  constexpr std::size_t kKept = Node::kCapacity / 2;
  Node& left = *parent.children[child];
  Node& right = is_leaf ? arena.make<Node>() : arena.make<Branch>();
  // A leaf's middle entry is copied to the parent, and a branch's moves there.
  const auto moved = std::span(left.entries).subspan(is_leaf ? kKept : kKept + 1);
  std::ranges::copy(moved, right.entries.begin());
  right.size = moved.size();
  left.size = kKept;
  if (!is_leaf) {
    std::ranges::copy(std::span(static_cast<Branch&>(left).children).subspan(kKept + 1),
                      static_cast<Branch&>(right).children.begin());
  }
  insert_at(parent.entries.data(), parent.size, child, left.entries[kKept]);
  insert_at(parent.children.data(), parent.size + 1, child + 1, &right);
  ++parent.size;
}

}  // namespace sibila::store
