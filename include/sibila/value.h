#pragma once

#include <array>
#include <chrono>
#include <concepts>
#include <cstdint>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "sibila/detail/concepts.h"
#include "sibila/result.h"

namespace sibila {

/// CQL's `timestamp`.
using Instant = std::chrono::sys_time<std::chrono::milliseconds>;
/// CQL's `date`.
using Date = std::chrono::sys_days;

/// CQL's `time`.
struct TimeOfDay {
  std::chrono::nanoseconds since_midnight{};
  auto operator<=>(const TimeOfDay&) const = default;
};

/// CQL's `duration`. The parts that are not zero must have one sign.
struct Duration {
  std::int32_t months = 0;
  std::int32_t days = 0;
  std::int64_t nanoseconds = 0;
  bool operator==(const Duration&) const = default;
};

/// CQL's `blob`.
struct Blob {
  std::string bytes;
  auto operator<=>(const Blob&) const = default;
};

/// CQL's `decimal` and `varint`, as exact text such as "-12.50".
struct Decimal {
  std::string text;
  bool operator==(const Decimal&) const = default;
};

/// CQL's `uuid` and `timeuuid`.
struct Uuid {
  std::array<std::uint8_t, 16> bytes{};
  auto operator<=>(const Uuid&) const = default;

  /// A version 4 UUID. It is not fit to be a secret.
  static Uuid random();
  static Result<Uuid> parse(std::string_view text);
  std::string to_string() const;
};

/// Bound to a marker, leaves the column as it is, where null would delete it.
struct Unset {
  bool operator==(const Unset&) const = default;
};

/// One CQL value, or null. It takes its CQL type from the marker that it is bound to, and is refused if it
/// is of another kind or out of range. An integer may also be bound where any other number is due.
///
///   boolean                                   bool
///   tinyint, smallint, int, bigint, counter   any integer type
///   float, double                             float, double
///   text, ascii, inet                         std::string
///   list, set, vector, tuple                  a range such as std::vector or std::set, or Value::List
///   map                                       a range of pairs such as std::map, or Value::Map
///   a user type                               Value::Map, keyed by field name
///   null                                      std::nullopt, or an empty std::optional
///   the others                                the types above that name them
class Value {
 public:
  using List = std::vector<Value>;
  using Map = std::vector<std::pair<Value, Value>>;
  using Variant = std::variant<std::monostate, Unset, bool, std::int64_t, double, std::string, Blob, Decimal,
                               Uuid, Instant, Date, TimeOfDay, Duration, List, Map>;

  Value() = default;
  /// Implicit, from any type in the table.
  template <detail::Bindable T>
  Value(T value) : variant_(wrap(std::move(value))) {}

  bool is_null() const { return variant_.index() == 0; }
  const Variant& variant() const { return variant_; }
  bool operator==(const Value&) const;

  /// The value as a type in the table. Fails if it is of another kind or does not fit. Null fails too,
  /// unless T is std::optional or a collection: CQL stores an empty collection as null.
  template <typename T>
  Result<T> as() const;

 private:
  template <typename T>
  static Variant wrap(T value);  // NOLINT(performance-unnecessary-value-param): some types are moved.
  template <typename T>
  Result<T> as_collection() const;
  /// The error for a value that is not of the kind of `wanted`, or is but does not fit.
  std::unexpected<Error> mismatch(const Variant& wanted) const;

  Variant variant_;
};

}  // namespace sibila

#include "sibila/detail/value_templates.h"
