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
#include "schema/table.h"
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

  /// Aggregates ignore nulls, so none is added. One without an argument gets the empty value for each row.
  virtual Result<> add(BytesView value) = 0;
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
  std::function<std::string()> text;  ///< For messages.
  /// Its own type, or else the one that Cassandra infers for such a literal; null for a marker or null.
  types::TypePtr type;
  bool is_marker = false;
  std::function<types::Fit(const types::Type&)> fit;
};

struct Call {
  std::string_view keyspace;  ///< Empty unless the call names one.
  std::string_view name;
  std::span<const Argument> arguments;
  types::TypePtr receiver;  ///< Of the result; null if unknown.
  const schema::Table& table;
  bool is_selected = false;  ///< It stands in a SELECT clause.
};

/// The overload that suits the call. It checks that the arguments fit, but not that the result does.
Result<FunctionPtr> resolve(const Call& call);

/// Whether the function returns whatever type is wanted of it.
bool takes_receivers_type(std::string_view name);

/// The function behind CAST between two different types; null if there is none.
FunctionPtr find_cast(const types::TypePtr& from, const types::TypePtr& to);
/// The cast from another type whose bytes `from` has, such as bigint for timestamp. Null if there is none.
Result<FunctionPtr> find_cast_of_alike(const types::TypePtr& from, const types::TypePtr& to);

bool is_cast_target(types::TypeKind kind);
/// Every cast to that type, for a message.
std::string cast_signatures(const types::Type& to);

/// Gives its argument's bytes as a value of `type`, if they are one.
FunctionPtr identity(const types::TypePtr& type);

}  // namespace sibila::query::functions
