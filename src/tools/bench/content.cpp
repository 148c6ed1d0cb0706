#include "tools/bench/content.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <vector>

#include "tools/bench/dataset.h"

namespace sibila::tools {
namespace {

constexpr std::size_t kProseBytes = 8 << 20;
constexpr std::uint64_t kVocabularySize = 10'000;
/// Each letter is here about as often as it is in English.
constexpr std::string_view kVowelsByUse = "eeeeeeaaaaooooiiiuy";
constexpr std::string_view kConsonantsByUse = "ttttttnnnnsssshhhhrrrrdddlllccmmwfgpbvk";

/// The commoner a word, the shorter.
std::string spell_word(std::uint64_t rank) {
  const std::uint64_t bits = scatter(rank);
  const std::uint64_t length = 2 + std::bit_width(rank) / 3 + bits % (rank < 100 ? 2 : 5);
  std::string word;
  for (std::uint64_t position = 0; position < length; ++position) {
    const std::string_view letters = (position + (bits >> 32)) % 2 == 0 ? kVowelsByUse : kConsonantsByUse;
    word += letters[scatter(bits + position) % letters.size()];
  }
  return word;
}

const std::vector<std::string>& vocabulary() {
  static const std::vector<std::string> words = [] {
    std::vector<std::string> all;
    for (std::uint64_t rank = 0; rank < kVocabularySize; ++rank) all.push_back(spell_word(rank));
    return all;
  }();
  return words;
}

/// One word in four is the usual successor of the word before it, which makes phrases.
std::string compose_prose() {
  std::string text;
  std::uint64_t rank = 0;
  for (std::uint64_t position = 0; text.size() < kProseBytes; ++position) {
    const std::uint64_t bits = scatter(position);
    rank = skewed_choice(bits % 4 == 0 ? scatter(rank) : bits, kVocabularySize);
    text += vocabulary()[rank];
    text += bits % 17 == 0 ? ". " : bits % 19 == 0 ? ", " : " ";
  }
  return text;
}

}  // namespace

std::uint64_t skewed_choice(std::uint64_t random_bits, std::uint64_t count) {
  const double uniform = std::ldexp(static_cast<double>(random_bits), -64);
  const double rank = std::pow(static_cast<double>(count + 1), uniform);
  return std::min(static_cast<std::uint64_t>(rank), count) - 1;
}

std::string_view any_word(std::uint64_t random_bits) {
  return vocabulary()[skewed_choice(random_bits, kVocabularySize)];
}

std::string_view prose(std::uint64_t random_bits, std::size_t length) {
  static const std::string text = compose_prose();
  return std::string_view(text).substr(random_bits % (text.size() - length), length);
}

std::string noise(std::uint64_t seed, std::size_t length) {
  std::string bytes(length + sizeof seed, '\0');
  const std::uint64_t first = scatter(seed);
  for (std::size_t at = 0; at < length; at += sizeof seed) {
    const std::uint64_t bits = scatter(first + at);
    std::memcpy(&bytes[at], &bits, sizeof bits);
  }
  bytes.resize(length);
  return bytes;
}

}  // namespace sibila::tools
