#include "base/text.h"
#include "query/functions/catalog.h"
#include "query/functions/instant.h"
#include "query/functions/number.h"
#include "ring/token.h"
#include "types/json.h"
#include "types/literal.h"
#include "types/scalar.h"
#include "types/value.h"

namespace sibila::query::functions {
namespace {

using enum types::TypeKind;

Function reinterpretation(const std::string& name, const types::TypePtr& from, const types::TypePtr& to) {
  auto call = [name, to](Arguments arguments, const Context&) -> Result<Value> {
    if (!arguments[0] || types::validate(*to, *arguments[0])) return arguments[0];
    return invalid(
        "In call to function system.{}, value 0x{} is not a valid binary representation for type {}", name,
        to_hex(*arguments[0]), types::to_cql(*to));
  };
  return {.name = name, .parameters = {from}, .result = to, .call = std::move(call)};
}

Result<Function> token_function(const Call& call) {
  Function function{.result = types::native(kBigint)};
  for (const schema::Column& column : call.table.partition_key()) function.parameters.push_back(column.type);
  function.call = [](Arguments arguments, const Context&) -> Result<Value> {
    std::vector<BytesView> values;
    for (const Value& value : arguments) {
      if (!value) return Value();
      values.emplace_back(*value);
    }
    return types::encode_bigint(ring::token_of(ring::compose_partition_key(values)));
  };
  return function;
}

Result<Function> to_json_function(const Call& call) {
  const types::TypePtr type = TRY(argument_type(call, 0, 1, "any"));
  auto print = [type](Arguments arguments, const Context&) -> Result<Value> {
    std::string json;
    const bool is_nothing = arguments[0] == "" && types::empty_is_meaningless(*type);
    types::append_json(json, *type, is_nothing ? Value() : arguments[0]);
    return json;
  };
  return Function{.parameters = {type}, .result = types::native(kText), .call = std::move(print)};
}

Result<Function> from_json_function(const Call& call) {
  if (!call.receiver)
    return invalid("{}() cannot be used in the selection clause of a SELECT statement", call.name);
  auto reword = [name = std::string(call.name)](const std::string& message) {
    return fail_with(ErrorCode::kFunctionFailure, message,
                     {.keyspace = "system", .name = name, .argument_types = {"text"}});
  };
  auto read = [type = call.receiver, reword](Arguments arguments, const Context& context) -> Result<Value> {
    if (!arguments[0]) return Value();
    return types::from_json(*type, *arguments[0], {context.clock, reword});
  };
  return Function{.parameters = {types::native(kText)}, .result = call.receiver, .call = std::move(read)};
}

/// Null if there is no such cast.
std::function<Result<Bytes>(BytesView)> cast_body(const types::TypePtr& from, types::TypeKind to) {
  const types::TypeKind kind = from->kind;
  if (is_number(kind) && is_number(to) && to != kCounter) return std::bind_front(convert_number, kind, to);
  const bool has_text = from->is_native() && kind != kBlob && kind != kDuration && kind != kText;
  if (has_text && (to == kText || to == kAscii)) {
    return [from](BytesView value) -> Result<Bytes> { return types::to_text(*from, value); };
  }
  if ((kind == kTimeuuid || kind == kTimestamp || kind == kDate) && (to == kTimestamp || to == kDate)) {
    return [kind, to](BytesView value) -> Result<Bytes> {
      return from_milliseconds(to, to_milliseconds(kind, value));
    };
  }
  return nullptr;
}

std::string cast_signature(const types::Type& from, const types::Type& to) {
  return fmt::format("system.cast_as_{1} : ({0}) -> {1}", types::to_cql(from), types::to_cql(to));
}

}  // namespace

std::string cast_signatures(const types::Type& to) {
  std::vector<std::string> all;
  for (const types::TypeKind from :
       {kAscii, kBigint, kBoolean, kCounter, kDate, kDecimal, kDouble, kFloat, kInet, kInt, kSmallint, kTime,
        kTimestamp, kTimeuuid, kTinyint, kUuid, kVarint}) {
    if (from != to.kind && cast_body(types::native(from), to.kind))
      all.push_back(cast_signature(*types::native(from), to));
  }
  return join(all);
}

FunctionPtr find_cast(const types::TypePtr& from, const types::TypePtr& to) {
  auto body = cast_body(from, to->kind);
  if (!body) return nullptr;
  return std::make_shared<const Function>(
      strict("cast_as_" + types::to_cql(*to), {from}, to,
             [convert = std::move(body)](Arguments arguments) -> Result<Value> {
               return TRY(convert(*arguments[0]));
             }));
}

Result<FunctionPtr> find_cast_of_alike(const types::TypePtr& from, const types::TypePtr& to) {
  FunctionPtr found;
  for (const types::TypeKind kind : {kBigint, kVarint, kTimestamp, kDate}) {
    const types::TypePtr& alike = types::native(kind);
    if (kind == to->kind || types::fit(*from, *alike) == types::Fit::kNone) continue;
    FunctionPtr cast = find_cast(alike, to);
    if (cast && found) {
      return invalid(
          "Ambiguous call to function system.{} (can be matched by following signatures: {}, {}): cast to "
          "one of those first",
          cast->name, cast_signature(*found->parameters[0], *to), cast_signature(*alike, *to));
    }
    if (cast) found = std::move(cast);
  }
  return found;
}

bool is_cast_target(types::TypeKind kind) {
  return cast_body(types::native(kInt), kind) || cast_body(types::native(kTimeuuid), kind);
}

FunctionPtr identity(const types::TypePtr& type) {
  return std::make_shared<const Function>(reinterpretation("cast", type, type));
}

void add_conversions(Catalog& catalog) {
  const types::TypePtr& blob = types::native(kBlob);
  for (const std::string name :
       {"ascii",     "bigint",   "boolean", "counter", "date",     "decimal", "double",
        "duration",  "float",    "inet",    "int",     "smallint", "text",    "time",
        "timestamp", "timeuuid", "tinyint", "uuid",    "varchar",  "varint"}) {
    catalog.add(reinterpretation(name + "_as_blob", types::find_native(name), blob));
    catalog.add(reinterpretation("blob_as_" + name, blob, types::find_native(name)));
  }
  catalog.add("token", token_function);
  catalog.add("to_json", to_json_function);
  catalog.add("from_json", from_json_function);
}

}  // namespace sibila::query::functions
