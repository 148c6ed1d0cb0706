#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "base/bytes.h"
#include "sibila/consistency.h"
#include "sibila/result.h"

namespace sibila {

/// Each code uses the members that the native protocol gives it.
struct ErrorDetails {
  Consistency consistency = Consistency::kOne;
  int required = 0;
  int received = 0;  ///< For kUnavailable, the replicas that are alive.
  bool data_present = false;
  std::string write_type;
  int contentions = 0;  ///< For the write type CAS: how often a rival interrupted it.
  std::string keyspace;
  std::string name;  ///< The table that exists, or the function that failed.
  std::vector<std::string> argument_types;
  Bytes statement_id;
};

using Failure = std::unexpected<Error>;

/// Receives the outcome of asynchronous work, exactly once: inline, or later on any thread.
template <typename T = void>
using Completion = std::move_only_function<void(Result<T>)>;

[[gnu::cold]] Failure vfail(ErrorCode code, fmt::string_view format, fmt::format_args arguments);
[[gnu::cold]] Failure fail_with(ErrorCode code, std::string message, ErrorDetails details);

template <typename... Args>
Failure fail(ErrorCode code, fmt::format_string<Args...> format, Args&&... arguments) {
  return vfail(code, format, fmt::make_format_args(arguments...));
}

/// A well-formed request that cannot be run: the commonest refusal.
template <typename... Args>
Failure invalid(fmt::format_string<Args...> format, Args&&... arguments) {
  return vfail(ErrorCode::kInvalid, format, fmt::make_format_args(arguments...));
}

/// Ends the process: a broken invariant is a bug, and carrying on could damage data.
[[noreturn]] void fail_check(const char* condition, const char* file, int line);

}  // namespace sibila

#define SIBILA_JOIN_TOKENS(a, b) a##b
#define SIBILA_JOIN(a, b) SIBILA_JOIN_TOKENS(a, b)
// NOLINTBEGIN(bugprone-macro-parentheses): `outcome` is a name being declared.
#define SIBILA_TRY_AS(outcome, ...)                         \
  ({                                                        \
    auto outcome = (__VA_ARGS__);                           \
    if (!outcome) [[unlikely]]                              \
      return ::sibila::Failure(std::move(outcome).error()); \
    *std::move(outcome);                                    \
  })
// NOLINTEND(bugprone-macro-parentheses)

/// The value of a Result, or an early return of its error.
#define TRY(...) SIBILA_TRY_AS(SIBILA_JOIN(tried_, __COUNTER__), __VA_ARGS__)

/// An invariant, checked in every build. Never use it on input.
#define SIBILA_CHECK(condition) \
  ((condition) ? static_cast<void>(0) : ::sibila::fail_check(#condition, __FILE__, __LINE__))
