#pragma once

#include <cstdint>
#include <expected>
#include <memory>
#include <string>

namespace sibila {

/// Values below 0x10000 are the native protocol's own; the others arise on the caller's side.
enum class ErrorCode : std::int32_t {
  kServer = 0x0000,
  kProtocol = 0x000A,
  kBadCredentials = 0x0100,
  kUnavailable = 0x1000,
  kOverloaded = 0x1001,
  kBootstrapping = 0x1002,
  kTruncate = 0x1003,
  kWriteTimeout = 0x1100,
  kReadTimeout = 0x1200,
  kReadFailure = 0x1300,
  kFunctionFailure = 0x1400,
  kWriteFailure = 0x1500,
  kSyntax = 0x2000,
  kUnauthorized = 0x2100,
  kInvalid = 0x2200,
  kConfiguration = 0x2300,
  kAlreadyExists = 0x2400,
  kUnprepared = 0x2500,

  /// No server could be reached, or the connection broke before the reply.
  kConnection = 0x10000,
  /// No reply came in time. A write may still have been applied.
  kTimeout,
  /// A file or a folder could not be used.
  kIo,
};

/// The fields that some protocol errors carry beside their message; defined in the library.
struct ErrorDetails;

struct Error {
  ErrorCode code = ErrorCode::kServer;
  std::string message;
  std::shared_ptr<const ErrorDetails> details;
};

/// A value, or the reason why there is none. The library throws nothing of its own.
template <typename T = void>
using Result = std::expected<T, Error>;

}  // namespace sibila
