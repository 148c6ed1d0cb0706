#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "base/clock.h"
#include "base/random.h"
#include "base/result.h"
#include "types/type.h"

namespace sibila::query::functions {

/// Nothing is null.
using Value = std::optional<Bytes>;

struct Context {
  Clock& clock;
  Random& random;
};

/// An aggregate at work on one group of rows.
class Accumulator {
 public:
  virtual ~Accumulator() = default;

  virtual Result<> add(std::span<const Value> arguments) = 0;
  virtual Result<Value> result() = 0;
};

/// One overload of a native function. Its arguments are valid values of its parameters' types.
struct Function {
  std::string name;  ///< As results and messages spell it, without "system.".
  std::vector<types::TypePtr> parameters;
  types::TypePtr result;
  bool pure = true;  ///< The same arguments always give the same result.
  /// One of these two is set.
  std::function<Result<Value>(std::span<const Value>, const Context&)> call;
  std::function<std::unique_ptr<Accumulator>()> accumulate;
};
using FunctionPtr = std::shared_ptr<const Function>;

/// What is known of an argument before an overload is chosen.
struct Argument {
  std::string text;  ///< For messages.
  /// Its own type, or else the one that Cassandra infers for such a literal; null for a marker or null.
  types::TypePtr type;
  std::function<types::Fit(const types::Type&)> fit;
};

/// The overload that suits the arguments and, if it is known, the `receiver` of the result. It checks that
/// the arguments fit, but not that the result does. `keyspace` is empty unless the call names one.
Result<FunctionPtr> resolve(std::string_view keyspace, std::string_view name,
                            std::span<const Argument> arguments, const types::TypePtr& receiver);

/// The function behind CAST between two different types; null if there is none.
FunctionPtr find_cast(const types::TypePtr& from, const types::TypePtr& to);

}  // namespace sibila::query::functions
