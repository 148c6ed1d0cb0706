#include "storage/rocks_memtable.h"

#include <random>
#include <utility>

#include <rocksdb/version.h>

#include "storage/prefix.h"
#include "storage/skip_list.h"

namespace sibila::storage {
namespace {

/// RocksDB's internal key: ours, and then eight bytes that grow with each write.
struct InternalKey {
  explicit InternalKey(BytesView internal) : key(internal.data(), internal.size() - sizeof sequence) {
    sequence = std::byteswap(load_big_endian<std::uint64_t>(key.data() + key.size()));
  }

  /// An entry begins with its internal key, sized.
  static InternalKey of(const char* entry) {
    if (const auto size = static_cast<std::uint8_t>(*entry); size < 0x80)
      return InternalKey({entry + 1, size});
    return InternalKey(rocksdb::GetLengthPrefixedSlice(entry).ToStringView());
  }

  /// The newest of a key come first.
  bool operator<(const InternalKey& other) const {
    const int order = key.compare(other.key);
    return order < 0 || (order == 0 && sequence > other.sequence);
  }

  BytesView key;
  std::uint64_t sequence = 0;
};

using Entries = SkipList<char, 8>;

/// Never empty.
struct Group {
  Prefix prefix;
  mutable Entries entries;
};

using Groups = SkipList<Group, 11>;

bool is_of(const Group* group, const Prefix& prefix) {
  return group != nullptr && group->prefix == prefix;
}

auto entries_before(const InternalKey& key) {
  return [&key](const char* entry) { return InternalKey::of(entry) < key; };
}

auto groups_before(const Prefix& prefix) {
  return [&prefix](const Group* group) { return group->prefix < prefix; };
}

/// The groups in order. A search mostly walks a few steps from a signpost, which is a group that an earlier
/// one found in the same neighbourhood: a descent of the whole list misses the processor's cache far more.
class Directory {
 public:
  const Groups& all() const { return groups_; }

  /// Its `after` is the prefix's group, or else the next. `before` is sure only in that second case.
  Groups::Neighbours place_of(const Prefix& prefix) const {
    std::atomic<const Group*>& signpost = signpost_of(prefix.neighbourhood());
    const Group* const posted = signpost.load(std::memory_order_acquire);
    if (is_of(posted, prefix)) return {.after = posted};
    const Group* const start = posted != nullptr && posted->prefix < prefix ? posted : posted_before(prefix);
    // A signpost serves best at the edge of its neighbourhood, so the walk moves it there.
    const Group* edge = start;
    const auto is_passed = [&](const Group* group) {
      if (group->prefix < prefix && group->prefix.neighbourhood() != prefix.neighbourhood()) edge = group;
      return group->prefix < prefix;
    };
    const auto near = start != nullptr && start->prefix < prefix
                          ? Groups::around_near(start, kMostSteps, is_passed)
                          : std::nullopt;
    const Groups::Neighbours place = near ? *near : groups_.around(groups_before(prefix));
    if (!near || place.before->prefix.neighbourhood() != prefix.neighbourhood())
      edge = is_of(place.after, prefix) ? place.after : place.before;
    if (edge != posted) signpost.store(edge, std::memory_order_release);
    return place;
  }

  /// Takes the first steps of several searches side by side, only to bring what they meet into the cache.
  void warm(std::span<const Prefix> prefixes) const {
    std::array<const Group*, Lookahead::kWindow> reached{};
    for (std::size_t i = 0; i < prefixes.size(); ++i) {
      const Group* posted = signpost_of(prefixes[i].neighbourhood()).load(std::memory_order_acquire);
      Groups::prefetch(reached[i] = posted != nullptr ? posted : posted_before(prefixes[i]));
    }
    for (int step = 0; step < kMostSteps / 2; ++step) {
      for (std::size_t i = 0; i < prefixes.size(); ++i) {
        const Group* group = std::exchange(reached[i], nullptr);
        if (is_of(group, prefixes[i])) __builtin_prefetch(group->entries.first());
        if (group != nullptr && group->prefix < prefixes[i])
          Groups::prefetch(reached[i] = Groups::after(group));
      }
    }
  }

  /// Only one in 16 has more than one link, since adding such a group takes a descent.
  static int height_for(std::uint64_t random) { return std::max(1, Groups::height_for(random) - 1); }

  void add(const Group* group, int height, const Groups::Neighbours& place) {
    groups_.insert_between(group, height, place, groups_before(group->prefix));
  }

 private:
  static constexpr int kMostSteps = 24;
  static constexpr std::uint64_t kNeighboursAsked = 8;

  std::atomic<const Group*>& signpost_of(std::uint64_t neighbourhood) const {
    return signposts_[neighbourhood % signposts_.size()];
  }

  /// The nearest signpost of the neighbourhoods just before, or null.
  const Group* posted_before(const Prefix& prefix) const {
    for (std::uint64_t back = 1; back <= kNeighboursAsked; ++back) {
      const Group* group = signpost_of(prefix.neighbourhood() - back).load(std::memory_order_acquire);
      if (group != nullptr) return group;
    }
    return nullptr;
  }

  Groups groups_;
  mutable std::array<std::atomic<const Group*>, 1 << 16> signposts_{};
};

class Walker : public rocksdb::MemTableRep::Iterator {
 public:
  explicit Walker(const Directory& directory) : directory_(directory) {}

  bool Valid() const final { return entry_ != nullptr; }
  const char* key() const final { return entry_; }

  void SeekToFirst() final { to_first_of(directory_.all().first()); }
  void SeekToLast() final { to_last_of(directory_.all().last()); }

  void Seek(const rocksdb::Slice& internal_key, const char* /*entry*/) final {
    const InternalKey wanted(internal_key.ToStringView());
    const Prefix prefix(wanted.key);
    group_ = directory_.place_of(prefix).after;
    if (!is_of(group_, prefix)) return to_first_of(group_);
    go_on_to(group_->entries.around(entries_before(wanted)).after);
  }

  void SeekForPrev(const rocksdb::Slice& internal_key, const char* /*entry*/) final {
    const InternalKey wanted(internal_key.ToStringView());
    Seek(internal_key, nullptr);
    if (!Valid()) SeekToLast();
    while (Valid() && wanted < InternalKey::of(entry_)) Prev();
  }

  void Next() final { go_on_to(Entries::after(entry_)); }

  void Prev() final {
    entry_ = group_->entries.around(entries_before(InternalKey::of(entry_))).before;
    if (entry_ == nullptr) to_last_of(directory_.all().around(groups_before(group_->prefix)).before);
  }

 private:
  void go_on_to(const char* entry) {
    if (entry == nullptr) return to_first_of(Groups::after(group_));
    entry_ = entry;
    __builtin_prefetch(Entries::after(entry));
  }

  void to_first_of(const Group* group) {
    group_ = group;
    entry_ = group != nullptr ? group->entries.first() : nullptr;
    if (group != nullptr) Groups::prefetch(Groups::after(group));
  }

  void to_last_of(const Group* group) {
    group_ = group;
    entry_ = group != nullptr ? group->entries.last() : nullptr;
  }

  const Directory& directory_;
  const Group* group_ = nullptr;
  const char* entry_ = nullptr;
};

/// RocksDB asks for iterators in an arena whose class it does not publish, and destroys them without a
/// delete. As the first base of one on the heap, this frees it once all the rest of it has been destroyed.
class FreedWhenDestroyed {
 public:
  explicit FreedWhenDestroyed(void* memory) : memory_(memory) {}
  FreedWhenDestroyed(const FreedWhenDestroyed&) = delete;
  FreedWhenDestroyed& operator=(const FreedWhenDestroyed&) = delete;
  ~FreedWhenDestroyed() { ::operator delete(memory_); }

 private:
  void* memory_;
};

class ArenaWalker final : FreedWhenDestroyed, public Walker {
 public:
  ArenaWalker(void* memory, const Directory& directory) : FreedWhenDestroyed(memory), Walker(directory) {}
};

class PrefixMemTable final : public rocksdb::MemTableRep {
 public:
  PrefixMemTable(rocksdb::Allocator* allocator, Lookahead& lookahead)
      : MemTableRep(allocator), lookahead_(lookahead) {}

  rocksdb::KeyHandle Allocate(std::size_t size, char** entry) override {
    next_height_ = Entries::height_for(random_());
    *entry = make_node(size, next_height_);
    return *entry;
  }

  /// RocksDB fills in each entry and inserts it before it asks for the next.
  void Insert(rocksdb::KeyHandle handle) override {
    if (const std::span<const Prefix> coming = lookahead_.advance(); !coming.empty()) directory_.warm(coming);
    const char* entry = static_cast<const char*>(handle);
    const InternalKey internal = InternalKey::of(entry);
    const Prefix prefix(internal.key);
    const Groups::Neighbours place = directory_.place_of(prefix);
    if (is_of(place.after, prefix))
      return place.after->entries.insert(entry, next_height_, entries_before(internal));
    const int height = Directory::height_for(random_());
    const Group* group = new (make_node(sizeof(Group), height)) Group{prefix};
    group->entries.insert(entry, next_height_, entries_before(internal));
    directory_.add(group, height, place);
  }

  bool Contains(const char* entry) const override {
    Walker walker(directory_);
    walker.Seek(rocksdb::GetLengthPrefixedSlice(entry), entry);
    return walker.Valid() && !(InternalKey::of(entry) < InternalKey::of(walker.key()));
  }

  /// Only the base class can read a LookupKey. It asks for an iterator to do so, and never frees it.
  void Get(const rocksdb::LookupKey& key, void* state, bool (*visit)(void*, const char*)) override {
    Walker walker(directory_);
    lent_ = &walker;
    MemTableRep::Get(key, state, visit);
    lent_ = nullptr;
  }

  Iterator* GetDynamicPrefixIterator(rocksdb::Arena* arena) override {
    return lent_ != nullptr ? lent_ : GetIterator(arena);
  }

  Iterator* GetIterator(rocksdb::Arena* arena) override {
    if (arena == nullptr) return new Walker(directory_);
    void* memory = ::operator new(sizeof(ArenaWalker));
    return new (memory) ArenaWalker(memory, directory_);
  }

  /// RocksDB counts the nodes itself.
  std::size_t ApproximateMemoryUsage() override { return 0; }

 private:
  char* make_node(std::size_t size, int height) {
    const std::size_t links = height * sizeof(Entries::Link);
    std::size_t room = links + size + alignof(Entries::Link) - 1;
    char* bytes = nullptr;
    void* start = MemTableRep::Allocate(room, &bytes);
    return static_cast<char*>(std::align(alignof(Entries::Link), links + size, start, room)) + links;
  }

  static inline thread_local Walker* lent_ = nullptr;
  Lookahead& lookahead_;
  Directory directory_;
  std::minstd_rand random_;  // NOLINT(cert-msc32-c,cert-msc51-cpp): it only spreads heights
  int next_height_ = 0;
};

class PrefixMemTables final : public rocksdb::MemTableRepFactory {
 public:
  explicit PrefixMemTables(Lookahead& lookahead) : lookahead_(lookahead) {}

  using MemTableRepFactory::CreateMemTableRep;
  rocksdb::MemTableRep* CreateMemTableRep(const rocksdb::MemTableRep::KeyComparator& /*bytewise*/,
                                          rocksdb::Allocator* allocator,
                                          const rocksdb::SliceTransform* /*prefixes*/,
                                          rocksdb::Logger* /*logger*/) override {
    return new PrefixMemTable(allocator, lookahead_);
  }

  const char* Name() const override { return "sibila.PrefixMemTable"; }

 private:
  Lookahead& lookahead_;
};

}  // namespace

std::shared_ptr<rocksdb::MemTableRepFactory> prefix_memtables(Lookahead& lookahead) {
  // How RocksDB disposes of iterators is no part of its interface, and has been checked in this version only.
  if (ROCKSDB_MAJOR != 7) return std::make_shared<rocksdb::SkipListFactory>();
  return std::make_shared<PrefixMemTables>(lookahead);
}

}  // namespace sibila::storage
