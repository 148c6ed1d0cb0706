#pragma once

#include <initializer_list>
#include <random>

#include "base/bytes.h"

namespace sibila::store::trials {

/// The same choices for the same seed, with any standard library.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t next() { return engine_(); }
  std::size_t below(std::size_t count) { return next() % count; }
  std::int64_t between(std::int64_t least, std::int64_t most) {
    return least + static_cast<std::int64_t>(below(most - least + 1));
  }
  bool one_in(std::size_t count) { return below(count) == 0; }

  template <typename T>
  T among(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  Bytes bytes(std::size_t size) {
    Bytes all;
    while (all.size() < size) append_big_endian(all, next());
    all.resize(size);
    return all;
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace sibila::store::trials
