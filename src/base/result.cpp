#include "base/result.h"

#include <cstdio>
#include <cstdlib>

namespace sibila {

Failure vfail(ErrorCode code, fmt::string_view format, fmt::format_args arguments) {
  return Failure(Error{code, fmt::vformat(format, arguments)});
}

Failure fail_with(ErrorCode code, std::string message, ErrorDetails details) {
  return Failure(Error{code, std::move(message), std::make_shared<const ErrorDetails>(std::move(details))});
}

void fail_check(const char* condition, const char* file, int line) {
  fmt::print(stderr, "{}:{}: broken invariant: {}\n", file, line, condition);
  std::abort();
}

}  // namespace sibila
