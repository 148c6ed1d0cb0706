#pragma once

#include <vector>

#include "store/record_bytes.h"
#include "store/segment/integers.h"

/// A column of stamps:
///
///     dictionary size  [codes]  write times  lifetimes  expiries
///
/// All but the first are integers. An expiry is stored as how far it is from its write time plus its TTL, so
/// in a table with one TTL the lifetimes take no bits, and the expiries at most one.
///
/// The elements of a collection, and the rows of a batch, share their stamps. Then each stamp is stored once,
/// and the codes say which one an entry has. Otherwise the dictionary's size is 0.
namespace sibila::store {

class StampsWriter {
 public:
  /// The write time is stored as its difference from `base`.
  void add(const model::Stamp& stamp, Timestamp base = 0);
  std::size_t count() const { return codes_.size(); }
  void encode(Bytes& out) const;
  void clear();

 private:
  std::vector<std::int64_t> codes_;
  // By code.
  std::vector<std::int64_t> times_;
  std::vector<std::int64_t> lifetimes_;
  std::vector<std::int64_t> expiries_;
  /// No time in `times_` is outside these.
  std::int64_t earliest_ = INT64_MAX;
  std::int64_t latest_ = INT64_MIN;
};

class Stamps {
 public:
  Stamps() = default;
  /// Damage fails the reader.
  Stamps(ByteReader& reader, std::size_t count);

  [[gnu::always_inline]] model::Stamp get(std::size_t index, Timestamp base = 0) const {
    if (dictionary_size_ != 0)
      index = std::min(static_cast<std::size_t>(codes_[index]), dictionary_size_ - 1);
    model::Stamp stamp{.timestamp = wrapping_sum(base, times_[index])};
    if (const auto lifetime = static_cast<std::uint64_t>(lifetimes_[index]); lifetime != 0) {
      set_lifetime(stamp, lifetime);
      stamp.expires_at = wrapping_sum(usual_expiry(stamp), expiries_[index]);
    }
    return stamp;
  }

 private:
  std::size_t dictionary_size_ = 0;
  Integers codes_;
  Integers times_;
  Integers lifetimes_;
  Integers expiries_;
};

}  // namespace sibila::store
