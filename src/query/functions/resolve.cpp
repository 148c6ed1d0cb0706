#include <algorithm>

#include "base/text.h"
#include "cql/print.h"
#include "query/functions/catalog.h"

namespace sibila::query::functions {
namespace {

const Catalog& native_functions() {
  static const Catalog catalog = [] {
    Catalog all;
    for (const auto add :
         {add_aggregates, add_collection_functions, add_conversions, add_masking_functions, add_maths,
          add_operators, add_own_functions, add_time_functions, add_vector_functions}) {
      add(all);
    }
    return all;
  }();
  return catalog;
}

std::string signatures(std::span<const FunctionPtr> functions) {
  std::vector<std::string> all;
  for (const FunctionPtr& function : functions) {
    std::vector<std::string> parameters;
    for (const types::TypePtr& type : function->parameters) parameters.push_back(types::to_cql(*type));
    all.push_back(fmt::format("system.{} : ({}) -> {}", function->name, join(parameters),
                              types::to_cql(*function->result)));
  }
  return join(all);
}

Result<FunctionPtr> checked(FunctionPtr function, const Call& call) {
  if (call.arguments.size() != function->parameters.size()) {
    return invalid("Invalid number of arguments in call to function system.{}: {} required but {} provided",
                   function->name, function->parameters.size(), call.arguments.size());
  }
  for (std::size_t i = 0; i < call.arguments.size(); ++i) {
    if (call.arguments[i].fit(*function->parameters[i]) != types::Fit::kNone) continue;
    return invalid("Type error: {} cannot be passed as argument {} of function system.{} of type {}",
                   call.arguments[i].text(), i, function->name, types::to_cql(*function->parameters[i]));
  }
  return function;
}

types::Fit overload_fit(const Function& function, const Call& call) {
  using types::Fit;
  if (call.arguments.size() != function.parameters.size()) return Fit::kNone;
  if (call.receiver && types::fit(*function.result, *call.receiver) == Fit::kNone) return Fit::kNone;
  Fit least = Fit::kExact;
  for (std::size_t i = 0; i < call.arguments.size() && least != Fit::kNone; ++i) {
    least = std::min(least, call.arguments[i].fit(*function.parameters[i]));
  }
  return least;
}

Result<FunctionPtr> choose_operation(std::span<const FunctionPtr> possible, const Call& call, char sign) {
  const auto left = call.arguments[0].text;
  const auto right = call.arguments[1].text;
  if (possible.empty()) {
    return invalid("the '{}' operation is not supported between {} and {}", sign, left(), right());
  }
  if (call.receiver && std::ranges::none_of(call.arguments, &Argument::is_marker)) {
    for (const FunctionPtr& function : possible) {
      if (*function->parameters[0] == *call.receiver && *function->parameters[1] == *call.receiver)
        return function;
    }
  }
  return invalid(
      "Ambiguous '{}' operation with args {} and {}: use type hint to disambiguate, example '(int) ?'", sign,
      left(), right());
}

Result<FunctionPtr> choose(std::span<const FunctionPtr> overloads, const Call& call) {
  std::vector<FunctionPtr> possible;
  for (const FunctionPtr& function : overloads) {
    const types::Fit fit = overload_fit(*function, call);
    if (fit == types::Fit::kExact) return function;
    if (fit == types::Fit::kWeak) possible.push_back(function);
  }
  if (possible.size() == 1) return possible.front();
  const char sign = cql::operator_sign(call.name);
  if (sign != 0 && call.arguments.size() == 2) return choose_operation(possible, call, sign);
  if (possible.empty()) {
    return invalid(
        "Invalid call to function {}{}, none of its type signatures match (known type signatures: {})",
        call.keyspace.empty() ? "" : "system.", call.name, signatures(overloads));
  }
  if (sign != 0) return invalid("Ambiguous negation: use type casts to disambiguate");
  return invalid(
      "Ambiguous call to function {} (can be matched by following signatures: {}): use type casts to "
      "disambiguate",
      call.name, signatures(possible));
}

}  // namespace

Result<FunctionPtr> resolve(const Call& call) {
  const Catalog& catalog = native_functions();
  if (call.keyspace.empty() || call.keyspace == "system") {
    if (const auto found = catalog.overloads.find(call.name); found != catalog.overloads.end()) {
      return found->second.size() == 1 ? checked(found->second.front(), call) : choose(found->second, call);
    }
    if (const auto found = catalog.factories.find(call.name); found != catalog.factories.end()) {
      Function made = TRY(found->second(call));
      made.name = call.name;
      return checked(std::make_shared<const Function>(std::move(made)), call);
    }
  }
  const std::string name =
      cql::to_cql(cql::QualifiedName{std::string(call.keyspace), std::string(call.name)});
  return call.is_selected ? invalid("Unknown function '{}'", name)
                          : invalid("Unknown function {} called", name);
}

bool takes_receivers_type(std::string_view name) {
  return name == "from_json" || name == "fromjson";
}

}  // namespace sibila::query::functions
