#include "query/functions/catalog.h"
#include "query/functions/instant.h"
#include "types/duration.h"
#include "types/scalar.h"
#include "types/temporal.h"
#include "types/uuid.h"

namespace sibila::query::functions {
namespace {

using enum types::TypeKind;

constexpr std::int64_t kNanosecondsPerMillisecond = 1'000'000;

Function generator(std::string name, types::TypeKind result, Bytes (*make)(const Context&)) {
  return {.name = std::move(name),
          .result = types::native(result),
          .pure = false,
          .call = [make](Arguments, const Context& context) -> Result<Value> { return make(context); }};
}

Bytes new_timeuuid(const Context& context) {
  static const std::uint64_t process = context.random.next();
  return types::make_timeuuid(context.clock.next_instant(), process);
}

void add_generators(Catalog& catalog) {
  catalog.add(generator("uuid", kUuid, [](const Context& context) { return context.random.uuid(); }));
  catalog.add(generator("now", kTimeuuid, new_timeuuid));
  catalog.add(generator("current_timeuuid", kTimeuuid, new_timeuuid));
  catalog.add(generator("current_timestamp", kTimestamp, [](const Context& context) {
    return from_milliseconds(kTimestamp, context.clock.now() / 1000);
  }));
  catalog.add(generator("current_date", kDate, [](const Context& context) {
    return from_milliseconds(kDate, context.clock.now() / 1000);
  }));
  catalog.add(generator("current_time", kTime, [](const Context& context) {
    return types::encode_bigint(context.clock.now() / 1000 % types::kMillisecondsPerDay *
                                kNanosecondsPerMillisecond);
  }));
}

Function conversion(std::string name, types::TypeKind from, types::TypeKind to,
                    std::function<Bytes(std::int64_t)> make) {
  return strict(std::move(name), {types::native(from)}, types::native(to),
                [from, convert = std::move(make)](Arguments arguments) -> Result<Value> {
                  return convert(to_milliseconds(from, *arguments[0]));
                });
}

std::int64_t shifted(std::int64_t start, const types::Duration& step, std::int64_t times) {
  const std::int64_t day = types::floor_divide(start, types::kMillisecondsPerDay);
  return start +
         (types::add_months(day, step.months * times) - day + step.days * times) *
             types::kMillisecondsPerDay +
         step.nanoseconds / kNanosecondsPerMillisecond * times;
}

/// The last moment up to `time` that is a whole number of steps after `start`.
Result<std::int64_t> floor_instant(std::int64_t time, const types::Duration& step, std::int64_t start) {
  // Keeps the arithmetic below within 64 bits.
  constexpr std::int64_t kFarthest = std::int64_t{1} << 60;
  if (time > kFarthest || start < -kFarthest) return invalid("The floor function's time is out of range");
  if (start > time) return invalid("The floor function starting time is greater than the provided time");
  if (step.months < 0 || step.days < 0 || step.nanoseconds < 0) {
    return invalid("Negative durations are not supported by the floor function");
  }
  const std::int64_t fixed =
      step.days * types::kMillisecondsPerDay + step.nanoseconds / kNanosecondsPerMillisecond;
  if (step.months == 0) return fixed == 0 ? time : time - (time - start) % fixed;
  // No month is shorter than 28 days, so this is an upper bound; a search finds the count below it.
  std::int64_t low = 0;
  std::int64_t high =
      (time - start) / (std::int64_t{step.months} * 28 * types::kMillisecondsPerDay + fixed) + 1;
  while (high - low > 1) {
    const std::int64_t middle = low + (high - low) / 2;
    (shifted(start, step, middle) <= time ? low : high) = middle;
  }
  return shifted(start, step, low);
}

Function floor_of(types::TypeKind kind, bool with_start) {
  const types::TypeKind result = kind == kDate ? kDate : kTimestamp;
  std::vector parameters{types::native(kind), types::native(kDuration)};
  if (with_start) parameters.push_back(types::native(result));
  return strict("floor", parameters, types::native(result), [=](Arguments arguments) -> Result<Value> {
    const types::Duration step = TRY(types::decode_duration(*arguments[1]));
    if (kind == kDate && step.nanoseconds != 0) {
      return invalid(
          "The floor on date values cannot be computed for the {} duration as precision is below 1 day",
          types::format_duration(step));
    }
    if (step.nanoseconds % kNanosecondsPerMillisecond != 0) {
      return invalid("The floor cannot be computed for the {} duration as precision is below 1 millisecond",
                     types::format_duration(step));
    }
    const std::int64_t start = with_start ? to_milliseconds(result, *arguments[2]) : 0;
    return from_milliseconds(result, TRY(floor_instant(to_milliseconds(kind, *arguments[0]), step, start)));
  });
}

Result<Value> floor_time_of_day(Arguments arguments) {
  const types::Duration step = TRY(types::decode_duration(*arguments[1]));
  if (step.months < 0 || step.days < 0 || step.nanoseconds < 0) {
    return invalid("Negative durations are not supported by the floor function");
  }
  if (step.months != 0 || step.days != 0 || step.nanoseconds > types::kNanosecondsPerDay) {
    return invalid("For time values, the floor can only be computed for durations smaller that a day");
  }
  const std::int64_t time = types::decode_integer(*arguments[0]);
  return types::encode_bigint(step.nanoseconds == 0 ? time : time - time % step.nanoseconds);
}

}  // namespace

std::int64_t to_milliseconds(types::TypeKind kind, BytesView value) {
  if (kind == kDate) return types::decode_date(value) * types::kMillisecondsPerDay;
  return kind == kTimeuuid ? types::timeuuid_milliseconds(value) : types::decode_integer(value);
}

Bytes from_milliseconds(types::TypeKind kind, std::int64_t milliseconds) {
  if (kind != kDate) return types::encode_bigint(milliseconds);
  return types::encode_date(static_cast<std::int32_t>(milliseconds / types::kMillisecondsPerDay));
}

void add_time_functions(Catalog& catalog) {
  add_generators(catalog);
  catalog.add(conversion("min_timeuuid", kTimestamp, kTimeuuid, types::min_timeuuid));
  catalog.add(conversion("max_timeuuid", kTimestamp, kTimeuuid, types::max_timeuuid));
  for (const types::TypeKind from : {kTimeuuid, kTimestamp, kDate}) {
    for (const auto& [name, to] : {std::pair("to_date", kDate), std::pair("to_timestamp", kTimestamp),
                                   std::pair("to_unix_timestamp", kBigint)}) {
      if (from != to) catalog.add(conversion(name, from, to, std::bind_front(from_milliseconds, to)));
    }
    catalog.add(floor_of(from, false));
    catalog.add(floor_of(from, true));
  }
  catalog.add(strict("floor", {types::native(kTime), types::native(kDuration)}, types::native(kTime),
                     floor_time_of_day));
}

}  // namespace sibila::query::functions
