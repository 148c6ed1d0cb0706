#include "query/functions/catalog.h"

#include "base/text.h"
#include "types/value.h"

namespace sibila::query::functions {
namespace {

std::optional<std::string> legacy_name(std::string_view name) {
  if (name == "count_rows") return "countRows";  // The one that kept a capital, and so needs quotes.
  const bool had_one = name.starts_with("current_") || name.starts_with("to_") || name.contains("_as_") ||
                       name.ends_with("_timeuuid") || name == "from_json";
  if (!had_one) return std::nullopt;
  std::string joined(name);
  std::erase(joined, '_');
  return joined;
}

}  // namespace

void Catalog::add(Function function) {
  if (const auto legacy = legacy_name(function.name)) {
    Function twin = function;
    twin.name = *legacy;
    add(std::move(twin));
  }
  auto& same_name = overloads[function.name];
  same_name.push_back(std::make_shared<const Function>(std::move(function)));
}

void Catalog::add(std::string_view name, const Factory& factory) {
  if (const auto legacy = legacy_name(name)) factories.emplace(*legacy, factory);
  factories.emplace(name, factory);
}

Function strict(std::string name, std::vector<types::TypePtr> parameters, types::TypePtr result,
                std::function<Result<Value>(Arguments)> body) {
  auto call = [parameters, compute = std::move(body)](Arguments arguments, const Context&) -> Result<Value> {
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (!arguments[i] || (arguments[i]->empty() && types::empty_is_meaningless(*parameters[i])))
        return Value();
    }
    return compute(arguments);
  };
  return {std::move(name), std::move(parameters), std::move(result), true, std::move(call)};
}

Result<types::TypePtr> argument_type(const Call& call, std::size_t index, std::size_t count,
                                     std::string_view signature) {
  if (call.arguments.size() != count) {
    return invalid("Invalid number of arguments for function system.{}({})", call.name, signature);
  }
  if (const types::TypePtr& type = call.arguments[index].type) return type;
  return invalid(
      "Cannot infer type of argument {} in call to function system.{}({}): use type casts to disambiguate",
      call.arguments[index].text(), call.name, signature);
}

Failure failed(std::string_view name, std::span<const types::TypePtr> parameters, const types::Type& result,
               std::string_view cause) {
  ErrorDetails details{.keyspace = "system", .name = std::string(name)};
  for (const types::TypePtr& type : parameters) details.argument_types.push_back(types::to_cql(*type));
  const std::string message = fmt::format("execution of 'system.{}[{}]' failed: {} (it returns {})", name,
                                          join(details.argument_types), cause, types::to_cql(result));
  return fail_with(ErrorCode::kFunctionFailure, message, std::move(details));
}

}  // namespace sibila::query::functions
