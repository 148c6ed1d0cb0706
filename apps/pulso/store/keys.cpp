#include "store/keys.h"

#include <array>

#include <fmt/format.h>
#include <openssl/evp.h>
#include <openssl/rand.h>

#include "base/result.h"

namespace pulso::store {

std::string make_key() {
  constexpr std::string_view kAlphabet = "abcdefghijkmnpqrstuvwxyz23456789";
  std::array<unsigned char, 20> random{};
  SIBILA_CHECK(RAND_bytes(random.data(), random.size()) == 1);
  std::string key;
  for (const unsigned char byte : random) key += kAlphabet[byte % kAlphabet.size()];
  return key;
}

std::string digest_of(std::string_view key) {
  std::array<unsigned char, 32> digest{};
  SIBILA_CHECK(EVP_Digest(key.data(), key.size(), digest.data(), nullptr, EVP_sha256(), nullptr) == 1);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

bool is_digest(std::string_view text) {
  return text.size() == 64 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

}  // namespace pulso::store
