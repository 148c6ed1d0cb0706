#include "storage/storage.h"

namespace sibila::storage {
namespace {

constexpr std::string_view kColdMessage = "Not in memory";

}  // namespace

Failure cold() {
  return Failure(Error{.code = ErrorCode::kOverloaded, .message = std::string(kColdMessage)});
}

bool is_cold(const Error& error) {
  return error.code == ErrorCode::kOverloaded && error.message == kColdMessage;
}

}  // namespace sibila::storage
