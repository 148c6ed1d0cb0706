#pragma once

#include <vector>

#include "store/record_bytes.h"
#include "store/segment/integers.h"

/// A column of stamps, as three of integers: write times, lifetimes, and how far each expiry is from its
/// write time plus its TTL. In a table with one TTL the second takes no bits, and the third at most one.
namespace sibila::store {

class StampsWriter {
 public:
  /// The write time is stored as its difference from `base`.
  void add(const model::Stamp& stamp, Timestamp base = 0) {
    const std::uint64_t lifetime = lifetime_of(stamp);
    times_.push_back(wrapping_difference(stamp.timestamp, base));
    lifetimes_.push_back(static_cast<std::int64_t>(lifetime));
    expiries_.push_back(lifetime == 0 ? 0 : wrapping_difference(stamp.expires_at, usual_expiry(stamp)));
  }

  std::size_t count() const { return times_.size(); }

  void encode(Bytes& out) const {
    for (const auto* column : {&times_, &lifetimes_, &expiries_}) encode_integers(out, *column);
  }

  void clear() {
    for (auto* column : {&times_, &lifetimes_, &expiries_}) column->clear();
  }

 private:
  std::vector<std::int64_t> times_;
  std::vector<std::int64_t> lifetimes_;
  std::vector<std::int64_t> expiries_;
};

class Stamps {
 public:
  Stamps() = default;
  Stamps(ByteReader& reader, std::size_t count)
      : times_(reader, count), lifetimes_(reader, count), expiries_(reader, count) {}

  [[gnu::always_inline]] model::Stamp get(std::size_t index, Timestamp base = 0) const {
    model::Stamp stamp{.timestamp = wrapping_sum(base, times_[index])};
    if (const auto lifetime = static_cast<std::uint64_t>(lifetimes_[index]); lifetime != 0) {
      set_lifetime(stamp, lifetime);
      stamp.expires_at = wrapping_sum(usual_expiry(stamp), expiries_[index]);
    }
    return stamp;
  }

 private:
  Integers times_;
  Integers lifetimes_;
  Integers expiries_;
};

}  // namespace sibila::store
