#include "query/access/password.h"

#include <array>
#include <cstring>
#include <memory>

#include <crypt.h>
#include <openssl/crypto.h>

#include "base/text.h"

namespace sibila::query::access {
namespace {

/// The one revision of bcrypt that Cassandra knows.
constexpr const char* kBcryptPrefix = "$2a$";
constexpr int kCost = 10;
/// Each step doubles the time of a login, and any role may choose its own hash.
constexpr int kHighestCost = 14;
constexpr std::size_t kSignificantBytes = 72;

/// Empty on failure.
std::string bcrypt(std::string_view password, const char* setting) {
  if (password.contains('\0')) return {};
  const auto scratch = std::make_unique<crypt_data>();
  const char* hash = crypt_rn(std::string(password.substr(0, kSignificantBytes)).c_str(), setting,
                              scratch.get(), sizeof(crypt_data));
  return hash == nullptr ? "" : hash;
}

}  // namespace

Result<std::string> hash_password(std::string_view password) {
  if (password.contains('\0')) return invalid("A password cannot hold the character NUL");
  std::array<char, CRYPT_GENSALT_OUTPUT_SIZE> setting{};
  const bool is_salted =
      crypt_gensalt_rn(kBcryptPrefix, kCost, nullptr, 0, setting.data(), setting.size()) != nullptr;
  std::string hash = is_salted ? bcrypt(password, setting.data()) : "";
  if (hash.empty()) return fail(ErrorCode::kServer, "Cannot hash a password: {}", std::strerror(errno));
  return hash;
}

bool password_matches(std::string_view password, const std::string& hash) {
  if (hash.empty()) {
    static_cast<void>(hash_password(password));
    return false;
  }
  const std::string computed = bcrypt(password, hash.c_str());
  return computed.size() == hash.size() && CRYPTO_memcmp(computed.data(), hash.data(), hash.size()) == 0;
}

Result<> check_hash(std::string_view hash) {
  constexpr std::size_t kHashSize = 60;
  constexpr std::size_t kSaltStart = 7;
  constexpr std::string_view kAlphabet = "./ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
  const bool has_shape = hash.size() == kHashSize && hash.starts_with(kBcryptPrefix) && is_digit(hash[4]) &&
                         hash[kSaltStart - 1] == '$' &&
                         hash.find_first_not_of(kAlphabet, kSaltStart) == std::string_view::npos;
  const int cost = has_shape ? parse_integer<int>(hash.substr(4, 2)).value_or(0) : 0;
  if (cost >= 4 && cost <= kHighestCost) return {};
  return invalid("Invalid hashed password value. Please use jBcrypt: a {} hash with a cost from 4 to {}",
                 kBcryptPrefix, kHighestCost);
}

void Hasher::submit(Completion<> work) {
  if (waiting_.fetch_add(1) >= most_waiting_) {
    --waiting_;
    return work(fail(ErrorCode::kOverloaded, "Too many passwords are waiting to be hashed. Try again"));
  }
  worker_.post([this, admitted = std::move(work)]() mutable {
    --waiting_;
    admitted({});
  });
}

}  // namespace sibila::query::access
