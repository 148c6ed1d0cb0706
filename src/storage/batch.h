#pragma once

#include <cstdint>

#include "base/bytes.h"

namespace sibila::storage {

/// Separate spaces of keys.
enum class Family : std::uint8_t { kMetadata, kLive, kDead };
inline constexpr std::size_t kFamilyCount = 3;

/// Changes to apply together, in order.
class Batch {
 public:
  enum class Operation : std::uint8_t { kPut, kMerge, kErase };

  void put(Family family, BytesView key, BytesView value) { add(Operation::kPut, family, key, value); }
  void merge(Family family, BytesView key, BytesView value) { add(Operation::kMerge, family, key, value); }
  void erase(Family family, BytesView key) { add(Operation::kErase, family, key, {}); }

  void append(const Batch& other) {
    encoded_ += other.encoded_;
    families_ |= other.families_;
  }

  void clear() {
    encoded_.clear();
    families_ = 0;
  }

  bool empty() const { return encoded_.empty(); }
  std::size_t byte_size() const { return encoded_.size(); }
  bool touches(Family family) const { return (families_ & bit_of(family)) != 0; }

  /// Calls `visit(operation, family, key, value)` for each change.
  template <typename Visit>
  void for_each(Visit visit) const {
    for (ByteReader reader(encoded_); !reader.at_end();) {
      const auto operation = static_cast<Operation>(reader.take_byte());
      const auto family = static_cast<Family>(reader.take_byte());
      const BytesView key = reader.take_sized();
      visit(operation, family, key, reader.take_sized());
    }
  }

 private:
  static unsigned bit_of(Family family) { return 1U << static_cast<unsigned>(family); }

  void add(Operation operation, Family family, BytesView key, BytesView value) {
    encoded_.push_back(static_cast<char>(operation));
    encoded_.push_back(static_cast<char>(family));
    append_sized(encoded_, key);
    append_sized(encoded_, value);
    families_ |= bit_of(family);
  }

  Bytes encoded_;
  unsigned families_ = 0;
};

}  // namespace sibila::storage
