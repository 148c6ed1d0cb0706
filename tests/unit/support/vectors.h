#pragma once

#include <bit>
#include <random>
#include <vector>

#include "base/bytes.h"

namespace sibila {

inline std::vector<float> random_vector(std::mt19937& random, std::size_t dimensions) {
  std::vector<float> components(dimensions);
  for (float& component : components) component = std::uniform_real_distribution<float>(-1, 1)(random);
  return components;
}

inline Bytes vector_value(const std::vector<float>& components) {
  Bytes value;
  for (const float component : components) append_big_endian(value, std::bit_cast<std::uint32_t>(component));
  return value;
}

}  // namespace sibila
