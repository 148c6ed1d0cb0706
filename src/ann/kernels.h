#pragma once

#include <cstddef>
#include <cstdint>

/// The loops over a vector's components. Each uses the widest instructions that the processor has.
namespace sibila::ann {

/// `a` and `b` hold so many floats of this machine, and need no alignment. The sums are doubles, so they
/// cannot overflow, and every processor adds in the same order.
double dot_product(const void* a, const void* b, std::size_t size);
double squared_distance(const void* a, const void* b, std::size_t size);

inline constexpr std::size_t kMostBytesInProduct = 1 << 15;
std::int32_t dot_product_of_bytes(const std::uint8_t* a, const std::uint8_t* b, std::size_t size);

/// From CQL's floats. Gives the bits of the largest magnitude, which order as floats do, with NaN above all.
std::uint32_t decode_floats(const char* big_endian, float* out, std::size_t size);

}  // namespace sibila::ann
