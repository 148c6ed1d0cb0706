#include "storage/memory.h"

#include <algorithm>
#include <array>
#include <deque>
#include <limits>
#include <map>
#include <mutex>
#include <optional>
#include <ranges>
#include <set>
#include <vector>

namespace sibila::storage {
namespace {

using Sequence = std::uint64_t;

struct Version {
  Sequence sequence = 0;
  std::optional<Bytes> value;
};

/// Oldest first. Those that no view and no power cut can bring back are pruned.
using Versions = std::vector<Version>;
using Keys = std::map<Bytes, Versions, std::less<>>;

const Bytes* value_at(const Versions& versions, Sequence sequence) {
  const auto after = std::ranges::upper_bound(versions, sequence, {}, &Version::sequence);
  return after != versions.begin() && (after - 1)->value ? &*(after - 1)->value : nullptr;
}

struct MemoryState {
  struct Change {
    Sequence sequence;
    Family family;
    Bytes key;
  };

  Keys& keys(Family family) { return families[static_cast<std::size_t>(family)]; }

  void prune() {
    const Sequence oldest = pinned.empty() ? synced : std::min(synced, *pinned.begin());
    for (; !changes.empty() && changes.front().sequence <= oldest; changes.pop_front()) {
      Keys& all = keys(changes.front().family);
      const auto found = all.find(changes.front().key);
      if (found == all.end()) continue;
      Versions& versions = found->second;
      auto kept = std::ranges::upper_bound(versions, oldest, {}, &Version::sequence);
      if (kept != versions.begin() && (kept - 1)->value) --kept;
      versions.erase(versions.begin(), kept);
      if (versions.empty()) all.erase(found);
    }
  }

  std::mutex mutex;
  std::array<Keys, kFamilyCount> families;
  std::deque<Change> changes;
  std::multiset<Sequence> pinned;
  Sequence last = 0;
  Sequence synced = 0;
};

/// Keeps one moment's versions from being pruned.
class Pin {
 public:
  Pin(MemoryState& state, const Pin* same_as) : state_(state) {
    const std::lock_guard lock(state_.mutex);
    entry_ = state_.pinned.insert(same_as != nullptr ? same_as->sequence() : state_.last);
  }
  ~Pin() {
    const std::lock_guard lock(state_.mutex);
    state_.pinned.erase(entry_);
  }
  Pin(const Pin&) = delete;
  Pin& operator=(const Pin&) = delete;

  Sequence sequence() const { return *entry_; }

 private:
  MemoryState& state_;
  std::multiset<Sequence>::iterator entry_;
};

class MemoryCursor final : public Cursor {
 public:
  MemoryCursor(MemoryState& state, Family family, const Pin* moment)
      : state_(state), keys_(state.keys(family)), pin_(state, moment) {}

  void seek(BytesView lower, BytesView upper) override {
    const std::lock_guard lock(state_.mutex);
    confine(lower, upper);
    settle_from(keys_.lower_bound(lower_));
  }

  void seek_last(BytesView lower, BytesView upper) override {
    const std::lock_guard lock(state_.mutex);
    confine(lower, upper);
    settle_before(keys_.lower_bound(upper_));
  }

  void next() override {
    const std::lock_guard lock(state_.mutex);
    settle_from(std::next(at_));
  }

  void previous() override {
    const std::lock_guard lock(state_.mutex);
    settle_before(at_);
  }

  bool valid() const override { return valid_; }
  Result<> status() const override { return {}; }
  BytesView key() const override { return at_->first; }
  BytesView value() const override { return value_; }

 private:
  void confine(BytesView lower, BytesView upper) {
    lower_ = lower;
    upper_ = upper;
  }

  bool stop_at(Keys::iterator candidate) {
    const Bytes* value = value_at(candidate->second, pin_.sequence());
    if (value == nullptr) return false;
    at_ = candidate;
    value_ = *value;
    return true;
  }

  void settle_from(Keys::iterator candidate) {
    valid_ = false;
    while (!valid_ && candidate != keys_.end() && candidate->first < upper_) valid_ = stop_at(candidate++);
  }

  void settle_before(Keys::iterator candidate) {
    valid_ = false;
    while (!valid_ && candidate != keys_.begin() && (--candidate)->first >= lower_)
      valid_ = stop_at(candidate);
  }

  MemoryState& state_;
  Keys& keys_;
  Pin pin_;
  Bytes lower_;
  Bytes upper_;
  Keys::iterator at_;
  Bytes value_;
  bool valid_ = false;
};

class MemoryView final : public View {
 public:
  MemoryView(MemoryState& state, bool frozen) : state_(state) {
    if (frozen) pin_.emplace(state, nullptr);
  }

  Result<bool> get(Family family, BytesView key, Bytes& value) override {
    const std::lock_guard lock(state_.mutex);
    const Keys& keys = state_.keys(family);
    const auto found = keys.find(key);
    if (found == keys.end()) return false;
    const Bytes* stored = value_at(found->second, pin_ ? pin_->sequence() : state_.last);
    if (stored != nullptr) value = *stored;
    return stored != nullptr;
  }

  std::unique_ptr<Cursor> cursor(Family family, Reach /*reach*/) override {
    return std::make_unique<MemoryCursor>(state_, family, pin_ ? &*pin_ : nullptr);
  }

 private:
  MemoryState& state_;
  std::optional<Pin> pin_;
};

class Memory final : public MemoryStorage {
 public:
  explicit Memory(Merge merge) : merge_(merge) {}

  std::unique_ptr<View> snapshot() override { return std::make_unique<MemoryView>(state_, true); }
  std::unique_ptr<View> latest() override { return std::make_unique<MemoryView>(state_, false); }

  Result<> write(const Batch& batch) override {
    const std::lock_guard lock(state_.mutex);
    const Sequence sequence = ++state_.last;
    batch.for_each([&](Batch::Operation operation, Family family, BytesView key, BytesView value) {
      Versions& versions = state_.keys(family)[Bytes(key)];
      Version version{.sequence = sequence};
      const Bytes* old = value_at(versions, sequence);
      if (operation == Batch::Operation::kMerge && old != nullptr) {
        SIBILA_CHECK(merge_(*old, value, version.value.emplace()));
      } else if (operation != Batch::Operation::kErase) {
        version.value = value;
      }
      versions.push_back(std::move(version));
      state_.changes.push_back({sequence, family, Bytes(key)});
    });
    return {};
  }

  Result<> flush_log() override { return {}; }

  Result<> sync() override {
    const std::lock_guard lock(state_.mutex);
    state_.synced = state_.last;
    state_.prune();
    return {};
  }

  bool is_stalled() const override { return false; }

  std::uint64_t size_of(Family family) override {
    constexpr std::uint64_t kBytesOfKey = 200;
    const std::lock_guard lock(state_.mutex);
    return state_.keys(family).size() * kBytesOfKey;
  }
  Result<> flush() override { return sync(); }

  Result<> discard(Family family, BytesView lower, BytesView upper) override {
    Batch batch;
    MemoryCursor cursor(state_, family, nullptr);
    for (cursor.seek(lower, upper); cursor.valid(); cursor.next()) batch.erase(family, cursor.key());
    return write(batch);
  }

  void cancel_discards() override {}

  void lose_unsynced() override {
    const std::lock_guard lock(state_.mutex);
    auto& changes = state_.changes;
    for (; !changes.empty() && changes.back().sequence > state_.synced; changes.pop_back()) {
      state_.keys(changes.back().family)[changes.back().key].pop_back();
    }
  }

 private:
  Merge merge_;
  MemoryState state_;
};

}  // namespace

std::unique_ptr<MemoryStorage> open_memory(Merge merge) {
  return std::make_unique<Memory>(merge);
}

}  // namespace sibila::storage
