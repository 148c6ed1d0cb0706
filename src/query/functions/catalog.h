#pragma once

#include <map>

#include "query/functions/function.h"

namespace sibila::query::functions {

using Arguments = std::span<const Value>;

/// The native functions, by name.
struct Catalog {
  /// Makes the overload for a call, where there are too many to list.
  using Factory = std::function<Result<Function>(const Call&)>;

  /// A name with underscores is also registered without them, as Cassandra spelled it before 5.0.
  void add(Function function);
  void add(std::string_view name, const Factory& factory);

  std::map<std::string, std::vector<FunctionPtr>, std::less<>> overloads;
  std::map<std::string, Factory, std::less<>> factories;
};

/// A pure function that gives null, without calling `body`, if an argument is null or meaninglessly empty.
Function strict(std::string name, std::vector<types::TypePtr> parameters, types::TypePtr result,
                std::function<Result<Value>(Arguments)> body);

/// For a factory: the type of an argument, given how many there must be. `signature` is for messages.
Result<types::TypePtr> argument_type(const Call& call, std::size_t index, std::size_t count,
                                     std::string_view signature);

/// The error of a function that was called rightly and cannot give a result.
Failure failed(std::string_view name, std::span<const types::TypePtr> parameters, const types::Type& result,
               std::string_view cause);

void add_aggregates(Catalog& catalog);
void add_collection_functions(Catalog& catalog);
void add_conversions(Catalog& catalog);
void add_masking_functions(Catalog& catalog);
void add_maths(Catalog& catalog);
void add_operators(Catalog& catalog);
void add_own_functions(Catalog& catalog);
void add_time_functions(Catalog& catalog);
void add_vector_functions(Catalog& catalog);

/// The aggregate "sum", "avg", "min" or "max" over values of `type`.
std::unique_ptr<Accumulator> make_accumulator(std::string_view name, const types::TypePtr& type);

}  // namespace sibila::query::functions
