// The functions that Cassandra lacks. A materialized view computes its keys and totals with them, and a
// query works out the same keys from its parameters.
#include "query/functions/own.h"

#include <algorithm>

#include <unicode/locid.h>
#include <unicode/unistr.h>

#include "base/crc32.h"
#include "base/text.h"
#include "base/time_zone.h"
#include "query/functions/catalog.h"
#include "query/functions/instant.h"
#include "types/duration.h"
#include "types/scalar.h"
#include "types/temporal.h"
#include "types/value.h"

namespace sibila::query::functions {
namespace {

using enum types::TypeKind;

/// 1969-12-29, in days since 1970.
constexpr std::int64_t kMondayBefore1970 = -3;

Result<Value> lower_case(Arguments arguments) {
  if (is_ascii(*arguments[0])) return to_lower(*arguments[0]);
  std::string lower;
  icu::UnicodeString::fromUTF8(*arguments[0]).toLower(icu::Locale::getRoot()).toUTF8String(lower);
  return lower;
}

// A local time is what a zone's clocks show, in milliseconds since they showed 1970-01-01 00:00.

/// Refuses a time beyond the range of dates, which also keeps the arithmetic here within 64 bits.
Result<std::int64_t> within_dates(std::int64_t time) {
  if (std::in_range<std::int32_t>(types::floor_divide(time, types::kMillisecondsPerDay))) return time;
  return invalid("The time is out of the range of dates");
}

Result<cctz::time_zone> zone_named(std::string_view name) {
  if (const std::optional<cctz::time_zone> zone = find_time_zone(name)) return *zone;
  return invalid("Unknown time zone '{}': give an IANA name, such as 'America/Lima'", name);
}

std::int64_t local_time(std::int64_t instant, const cctz::time_zone& zone) {
  const cctz::time_point<cctz::seconds> second{cctz::seconds(types::floor_divide(instant, 1000))};
  return instant + std::int64_t{zone.lookup(second).offset} * 1000;
}

/// When the clocks last showed `local`, up to `latest`. If they skipped it, when they did so.
std::int64_t instant_of(std::int64_t local, const cctz::time_zone& zone, std::int64_t latest) {
  const auto found = zone.lookup(cctz::civil_second() + types::floor_divide(local, 1000));
  const auto milliseconds = [](cctz::time_point<cctz::seconds> second) {
    return std::int64_t{second.time_since_epoch().count()} * 1000;
  };
  if (found.kind == cctz::time_zone::civil_lookup::SKIPPED) return milliseconds(found.trans);
  const std::int64_t fraction = types::floor_modulo(local, 1000);
  const std::int64_t second_showing = milliseconds(found.post) + fraction;
  return second_showing <= latest ? second_showing : milliseconds(found.pre) + fraction;
}

/// The start of the bucket that holds a local time. Buckets count from 1970, and weeks from a Monday.
Result<std::int64_t> bucket_start(std::int64_t time, const types::Duration& width) {
  constexpr std::int64_t kMillisecond = 1'000'000;
  const bool has_fixed_part = width.days != 0 || width.nanoseconds != 0;
  if (width.months < 0 || width.days < 0 || width.nanoseconds < 0 || (width.months != 0) == has_fixed_part ||
      width.nanoseconds % kMillisecond != 0) {
    return invalid("A bucket is a positive number of whole months, or of whole milliseconds, and {} is not",
                   types::format_duration(width));
  }
  if (!has_fixed_part) {
    const std::int64_t month =
        types::months_since_1970(types::floor_divide(time, types::kMillisecondsPerDay));
    return within_dates(types::add_months(0, month - types::floor_modulo(month, width.months)) *
                        types::kMillisecondsPerDay);
  }
  const bool is_weeks = width.nanoseconds == 0 && width.days % 7 == 0;
  const std::int64_t origin = is_weeks ? kMondayBefore1970 * types::kMillisecondsPerDay : 0;
  const std::int64_t length = width.days * types::kMillisecondsPerDay + width.nanoseconds / kMillisecond;
  return within_dates(time - types::floor_modulo(time - origin, length));
}

Result<Value> bucket_in_utc(types::TypeKind kind, Arguments arguments) {
  const types::Duration width = TRY(types::decode_duration(*arguments[1]));
  if (kind == kDate && width.nanoseconds != 0)
    return invalid("A bucket of dates is whole days, and {} is not", types::format_duration(width));
  const std::int64_t time = TRY(within_dates(to_milliseconds(kind, *arguments[0])));
  return from_milliseconds(kind, TRY(bucket_start(time, width)));
}

Result<Value> bucket_in_zone(types::TypeKind kind, Arguments arguments) {
  const types::Duration width = TRY(types::decode_duration(*arguments[1]));
  const cctz::time_zone zone = TRY(zone_named(*arguments[2]));
  const std::int64_t instant = TRY(within_dates(to_milliseconds(kind, *arguments[0])));
  const std::int64_t start = TRY(bucket_start(local_time(instant, zone), width));
  // An hour that the clocks repeat is two buckets, but a day whose first hour they repeat is one.
  const bool is_within_day = width.months == 0 && width.days == 0;
  const std::int64_t latest = is_within_day ? instant : std::numeric_limits<std::int64_t>::min();
  return types::encode_bigint(instant_of(start, zone, latest));
}

Result<Value> shown_in_zone(types::TypeKind kind, types::TypeKind result, Arguments arguments) {
  const std::int64_t instant = TRY(within_dates(to_milliseconds(kind, *arguments[0])));
  const std::int64_t local = TRY(within_dates(local_time(instant, TRY(zone_named(*arguments[1])))));
  if (result == kTimestamp) return types::encode_bigint(local);
  return types::encode_date(
      static_cast<std::int32_t>(types::floor_divide(local, types::kMillisecondsPerDay)));
}

/// The kind of the first argument. A marker or a string is a timestamp, so that neither needs a type hint.
types::TypeKind time_kind(const Call& call) {
  const types::TypePtr type = call.arguments.empty() ? nullptr : call.arguments[0].type;
  return type && (type->kind == kDate || type->kind == kTimeuuid) ? type->kind : kTimestamp;
}

Result<Function> time_bucket(const Call& call) {
  const types::TypeKind kind = time_kind(call);
  std::vector parameters{types::native(kind), types::native(kDuration)};
  const bool has_zone = kind != kDate && call.arguments.size() > 2;
  if (has_zone) parameters.push_back(types::native(kText));
  return strict({}, std::move(parameters), types::native(kind == kDate ? kDate : kTimestamp),
                std::bind_front(has_zone ? bucket_in_zone : bucket_in_utc, kind));
}

Result<Function> in_zone(types::TypeKind result, const Call& call) {
  const types::TypeKind kind = time_kind(call) == kTimeuuid ? kTimeuuid : kTimestamp;
  return strict({}, {types::native(kind), types::native(kText)}, types::native(result),
                std::bind_front(shown_in_zone, kind, result));
}

Result<Function> hash_shard(const Call& call) {
  const std::size_t count = std::max<std::size_t>(call.arguments.size(), 2);
  std::vector parameters{types::native(kInt)};
  for (std::size_t i = 1; i < count; ++i)
    parameters.push_back(TRY(argument_type(call, i, count, "shards, value, ...")));
  return strict({}, std::move(parameters), types::native(kInt), [](Arguments arguments) -> Result<Value> {
    const std::int64_t shards = types::decode_integer(*arguments[0]);
    if (shards < 1) return invalid("hash_shard needs at least 1 shard, not {}", shards);
    std::uint32_t hash = 0;
    for (const Value& value : arguments.subspan(1)) hash = crc32_of(*value, hash);
    return types::encode_int(static_cast<std::int32_t>(hash % shards));
  });
}

/// The type of the first of `arguments` that all of them fit. `signature` is for the message.
Result<types::TypePtr> common_type(const Call& call, std::span<const Argument> arguments,
                                   std::string_view signature) {
  for (const Argument& candidate : arguments) {
    const auto fits = [&](const Argument& other) { return other.fit(*candidate.type) != types::Fit::kNone; };
    if (candidate.type && std::ranges::all_of(arguments, fits)) return candidate.type;
  }
  return invalid("Function system.{}({}) needs values of one type: use type casts to give them one",
                 call.name, signature);
}

Result<Function> null_test(const Call& call) {
  return Function{.parameters = {TRY(argument_type(call, 0, 1, "any"))},
                  .result = types::native(kBoolean),
                  .call = [](Arguments arguments, const Context&) -> Result<Value> {
                    return types::encode_boolean(!arguments[0]);
                  }};
}

Result<Function> first_not_null(const Call& call) {
  const types::TypePtr type = TRY(common_type(call, call.arguments, "value, ..."));
  return Function{.parameters = std::vector(call.arguments.size(), type),
                  .result = type,
                  .call = [](Arguments arguments, const Context&) -> Result<Value> {
                    const auto found = std::ranges::find_if(arguments, &Value::has_value);
                    return found == arguments.end() ? Value() : *found;
                  }};
}

Result<Function> if_else(const Call& call) {
  const auto choices = call.arguments.subspan(call.arguments.empty() ? 0 : 1);
  const types::TypePtr type = TRY(common_type(call, choices, "boolean, value, value"));
  return Function{.parameters = {types::native(kBoolean), type, type},
                  .result = type,
                  .call = [](Arguments arguments, const Context&) -> Result<Value> {
                    const Value& test = arguments[0];
                    return arguments[test && !test->empty() && types::decode_boolean(*test) ? 1 : 2];
                  }};
}

/// Whether the first of two values is before the second (-1), or equal to it (0).
Result<Function> order_test(int wanted, const Call& call) {
  const types::TypePtr type = TRY(common_type(call, call.arguments, "value, value"));
  if (type->contains(kDuration)) return invalid("Function system.{} cannot compare durations", call.name);
  return strict({}, {type, type}, types::native(kBoolean), [=](Arguments arguments) -> Result<Value> {
    return types::encode_boolean(std::clamp(types::compare(*type, *arguments[0], *arguments[1]), -1, 1) ==
                                 wanted);
  });
}

}  // namespace

void add_own_functions(Catalog& catalog) {
  catalog.add(strict("lower", {types::native(kText)}, types::native(kText), lower_case));
  catalog.add("time_bucket", time_bucket);
  catalog.add("day_in_zone", std::bind_front(in_zone, kDate));
  catalog.add("time_in_zone", std::bind_front(in_zone, kTimestamp));
  catalog.add("hash_shard", hash_shard);
  catalog.add("is_null", null_test);
  catalog.add("coalesce", first_not_null);
  catalog.add("if_else", if_else);
  catalog.add("is_equal", std::bind_front(order_test, 0));
  catalog.add("is_less", std::bind_front(order_test, -1));
}

bool is_own_function(std::string_view name) {
  static const Catalog own = [] {
    Catalog catalog;
    add_own_functions(catalog);
    return catalog;
  }();
  return own.overloads.contains(name) || own.factories.contains(name);
}

}  // namespace sibila::query::functions
