#include "query/functions/catalog.h"
#include "query/functions/number.h"
#include "types/composite.h"
#include "types/scalar.h"

namespace sibila::query::functions {
namespace {

using enum types::TypeKind;

/// The one argument's type, which `suits` must accept. `wanted` describes such a type, and `parameter`
/// names it in the function's signature.
Result<types::TypePtr> collection_argument(const Call& call, std::string_view wanted,
                                           std::string_view parameter, bool (*suits)(const types::Type&)) {
  const types::TypePtr type = TRY(argument_type(call, 0, 1, parameter));
  if (suits(*type)) return type;
  return invalid("Function system.{} requires a {} argument, but found argument {} of type {}", call.name,
                 wanted, call.arguments[0].text(), types::to_cql(*type));
}

bool is_set_or_list(const types::Type& type) {
  return type.kind == kSet || type.kind == kList;
}

Result<Function> map_side(const Call& call, bool keys) {
  const types::TypePtr map =
      TRY(collection_argument(call, "map", "map", [](const types::Type& type) { return type.kind == kMap; }));
  const types::TypePtr result =
      keys ? types::set_of(map->parts[0], true) : types::list_of(map->parts[1], true);
  return strict({}, {map}, result, [keys](Arguments arguments) -> Result<Value> {
    types::CollectionBuilder side;
    for (const auto& [key, value] : types::split_map(*arguments[0])) side.add(keys ? key : value);
    return std::move(side).finish();
  });
}

Result<Function> element_count(const Call& call) {
  const types::TypePtr collection = TRY(collection_argument(
      call, "collection", "collection", [](const types::Type& type) { return type.is_collection(); }));
  return strict({}, {collection}, types::native(kInt), [](Arguments arguments) -> Result<Value> {
    return types::encode_int(static_cast<std::int32_t>(types::collection_size(*arguments[0])));
  });
}

Result<Function> over_elements(const Call& call, std::string_view aggregate) {
  const auto is_numeric = [](const types::Type& type) {
    return is_set_or_list(type) && is_number(type.parts[0]->kind);
  };
  const types::TypePtr collection =
      TRY(aggregate.starts_with('m')
              ? collection_argument(call, "set or list", "numeric_set_or_list", is_set_or_list)
              : collection_argument(call, "numeric set/list", "numeric_set_or_list", is_numeric));
  const types::TypePtr element = collection->parts[0];
  return strict({}, {collection}, element, [aggregate, element](Arguments arguments) -> Result<Value> {
    const auto accumulator = make_accumulator(aggregate, element);
    for (const BytesView value : types::split_list(*arguments[0])) TRY(accumulator->add(value));
    return accumulator->result();
  });
}

}  // namespace

void add_collection_functions(Catalog& catalog) {
  catalog.add("map_keys", [](const Call& call) { return map_side(call, true); });
  catalog.add("map_values", [](const Call& call) { return map_side(call, false); });
  catalog.add("collection_count", element_count);
  for (const std::string_view aggregate : {"min", "max", "sum", "avg"}) {
    catalog.add(fmt::format("collection_{}", aggregate),
                [aggregate](const Call& call) { return over_elements(call, aggregate); });
  }
}

}  // namespace sibila::query::functions
