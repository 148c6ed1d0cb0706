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

auto entries_before(const InternalKey& key) {
  return [&key](const char* entry) { return InternalKey::of(entry) < key; };
}

auto groups_before(const Prefix& prefix) {
  return [&prefix](const Group* group) { return group->prefix < prefix; };
}

class Directory {
 public:
  const Groups& all() const { return groups_; }

  /// The prefix's group, or else the next.
  const Group* from(const Prefix& prefix) const {
    const Group* group = recent_of(prefix).load(std::memory_order_acquire);
    if (group != nullptr && group->prefix == prefix) return group;
    group = groups_.around(groups_before(prefix)).after;
    if (group != nullptr && group->prefix == prefix)
      recent_of(prefix).store(group, std::memory_order_release);
    return group;
  }

  void add(const Group* group, int height) {
    groups_.insert(group, height, groups_before(group->prefix));
    recent_of(group->prefix).store(group, std::memory_order_release);
  }

 private:
  std::atomic<const Group*>& recent_of(const Prefix& prefix) const {
    return recent_[prefix.hash() % recent_.size()];
  }

  Groups groups_;
  mutable std::array<std::atomic<const Group*>, 1 << 14> recent_{};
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
    group_ = directory_.from(prefix);
    if (group_ == nullptr || group_->prefix != prefix) return to_first_of(group_);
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
  using MemTableRep::MemTableRep;

  rocksdb::KeyHandle Allocate(std::size_t size, char** entry) override {
    next_height_ = Entries::height_for(random_());
    *entry = make_node(size, next_height_);
    return *entry;
  }

  /// RocksDB fills in each entry and inserts it before it asks for the next.
  void Insert(rocksdb::KeyHandle handle) override {
    const char* entry = static_cast<const char*>(handle);
    const InternalKey internal = InternalKey::of(entry);
    const Prefix prefix(internal.key);
    const Group* group = directory_.from(prefix);
    if (group != nullptr && group->prefix == prefix)
      return group->entries.insert(entry, next_height_, entries_before(internal));
    const int height = Groups::height_for(random_());
    group = new (make_node(sizeof(Group), height)) Group{prefix};
    group->entries.insert(entry, next_height_, entries_before(internal));
    directory_.add(group, height);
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
  Directory directory_;
  std::minstd_rand random_;  // NOLINT(cert-msc32-c,cert-msc51-cpp): it only spreads heights
  int next_height_ = 0;
};

class PrefixMemTables final : public rocksdb::MemTableRepFactory {
 public:
  using MemTableRepFactory::CreateMemTableRep;
  rocksdb::MemTableRep* CreateMemTableRep(const rocksdb::MemTableRep::KeyComparator& /*bytewise*/,
                                          rocksdb::Allocator* allocator,
                                          const rocksdb::SliceTransform* /*prefixes*/,
                                          rocksdb::Logger* /*logger*/) override {
    return new PrefixMemTable(allocator);
  }

  const char* Name() const override { return "sibila.PrefixMemTable"; }
};

}  // namespace

std::shared_ptr<rocksdb::MemTableRepFactory> prefix_memtables() {
  // How RocksDB disposes of iterators is no part of its interface, and has been checked in this version only.
  if (ROCKSDB_MAJOR != 7) return std::make_shared<rocksdb::SkipListFactory>();
  return std::make_shared<PrefixMemTables>();
}

}  // namespace sibila::storage
