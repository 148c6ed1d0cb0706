#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace sibila::tools {

/// From 0 to `count` - 1, by Zipf's law: the nth is chosen about 1/n as often as the first.
std::uint64_t skewed_choice(std::uint64_t random_bits, std::uint64_t count);

/// A word of a made-up language, chosen as often as it occurs in prose().
std::string_view any_word(std::uint64_t random_bits);

/// ASCII that compresses about as English does: common phrases, among words of skewed frequency. It is a
/// passage of one text of 8 MiB, so `length` must be less than that.
std::string_view prose(std::uint64_t random_bits, std::size_t length);

/// Bytes that do not compress, as those of a photograph do not.
std::string noise(std::uint64_t seed, std::size_t length);

}  // namespace sibila::tools
