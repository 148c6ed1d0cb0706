#include "storage/run.h"

#include <algorithm>

namespace sibila::storage {
namespace {

constexpr std::size_t kMostRunBytes = 256 << 10;

}  // namespace

Result<RunPtr> Run::load(View& view, BytesView prefix, std::size_t most_keys) {
  Run whole;
  const auto here = [&] { return static_cast<std::uint32_t>(whole.bytes_.size()); };
  // Keys that go on with this byte are rare. They stay outside, so that the bounds share the prefix.
  const Bytes upper = Bytes(prefix) + '\xFF';
  const auto cursor = view.cursor(Family::kLive, Reach::kPrefix);
  for (cursor->seek(prefix, upper); cursor->valid(); cursor->next()) {
    if (whole.bytes_.size() + cursor->key().size() + cursor->value().size() > kMostRunBytes) break;
    if (whole.places_.size() == most_keys) break;
    Place& place = whole.places_.emplace_back(here());
    whole.bytes_ += cursor->key();
    place.value = here();
    whole.bytes_ += cursor->value();
  }
  TRY(cursor->status());
  whole.places_.emplace_back(here(), here());
  auto run = std::make_shared<Run>();
  run->may_grow_ = cursor->valid() && whole.size() == most_keys;
  run->take_compacted(whole, cursor->valid() ? cursor->key() : upper);
  return run;
}

void Run::take_compacted(const Run& whole, BytesView end) {
  BytesView shared;
  if (whole.size() > 0) {
    const BytesView first = whole.ending(0);
    shared = {first.begin(), std::ranges::mismatch(first, whole.ending(whole.size() - 1)).in1};
  }
  const auto here = [this] { return static_cast<std::uint32_t>(bytes_.size()); };
  bytes_.reserve(shared.size() + end.size() + whole.bytes_.size() - whole.size() * shared.size());
  bytes_ += shared;
  stem_size_ = here();
  bytes_ += end;
  first_ending_ = here();
  places_.reserve(whole.places_.size());
  for (std::size_t i = 0; i < whole.size(); ++i) {
    Place& place = places_.emplace_back(here());
    bytes_ += whole.ending(i).substr(stem_size_);
    place.value = here();
    bytes_ += whole.value(i);
  }
  places_.emplace_back(here(), here());
}

std::size_t Run::memory() const {
  return sizeof(Run) + bytes_.capacity() + places_.size() * sizeof(Place);
}

std::size_t Run::rank(BytesView key) const {
  if (const int order = key.substr(0, stem_size_).compare(stem()); order != 0) return order < 0 ? 0 : size();
  key.remove_prefix(stem_size_);
  if (size() == 0 || key <= ending(0)) return 0;
  if (key > ending(size() - 1)) return size();
  const auto is_before = [&](const Place& place) { return between(place.ending, place.value) < key; };
  return std::partition_point(places_.begin(), places_.end() - 1, is_before) - places_.begin();
}

}  // namespace sibila::storage
