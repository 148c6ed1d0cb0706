#include "store/segment/stamps.h"

namespace sibila::store {
namespace {

/// Entries that share a stamp lie close together, so only this many of the last stamps are searched.
constexpr std::size_t kStampsSearched = 16;
constexpr std::size_t kFewestWorthADictionary = 16;

}  // namespace

void StampsWriter::add(const model::Stamp& stamp, Timestamp base) {
  const std::int64_t time = wrapping_difference(stamp.timestamp, base);
  const auto lifetime = static_cast<std::int64_t>(lifetime_of(stamp));
  const std::int64_t expiry = lifetime == 0 ? 0 : wrapping_difference(stamp.expires_at, usual_expiry(stamp));
  const std::size_t searched =
      earliest_ <= time && time <= latest_ ? std::min(times_.size(), kStampsSearched) : 0;
  for (std::size_t back = 1; back <= searched; ++back) {
    const std::size_t code = times_.size() - back;
    if (times_[code] == time && lifetimes_[code] == lifetime && expiries_[code] == expiry)
      return codes_.push_back(static_cast<std::int64_t>(code));
  }
  codes_.push_back(std::ssize(times_));
  times_.push_back(time);
  lifetimes_.push_back(lifetime);
  expiries_.push_back(expiry);
  earliest_ = std::min(earliest_, time);
  latest_ = std::max(latest_, time);
}

void StampsWriter::encode(Bytes& out) const {
  const bool has_dictionary =
      count() >= kFewestWorthADictionary && times_.size() > 1 && 2 * times_.size() <= count();
  append_varint(out, has_dictionary ? times_.size() : 0);
  if (has_dictionary) encode_integers(out, codes_);
  std::vector<std::int64_t> by_entry;
  for (const std::vector<std::int64_t>* by_code : {&times_, &lifetimes_, &expiries_}) {
    if (has_dictionary || by_code->size() == count()) {
      encode_integers(out, *by_code);
      continue;
    }
    by_entry.clear();
    for (const std::int64_t code : codes_) by_entry.push_back((*by_code)[code]);
    encode_integers(out, by_entry);
  }
}

void StampsWriter::clear() {
  for (auto* column : {&codes_, &times_, &lifetimes_, &expiries_}) column->clear();
  earliest_ = INT64_MAX;
  latest_ = INT64_MIN;
}

Stamps::Stamps(ByteReader& reader, std::size_t count) : dictionary_size_(reader.take_varint()) {
  if (dictionary_size_ > count) {
    dictionary_size_ = 0;
    reader.mark_failed();
  }
  if (dictionary_size_ != 0) codes_ = Integers(reader, count);
  for (Integers* column : {&times_, &lifetimes_, &expiries_})
    *column = Integers(reader, dictionary_size_ != 0 ? dictionary_size_ : count);
}

}  // namespace sibila::store
