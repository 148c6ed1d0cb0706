#pragma once

// Nothing in sibila::detail is part of the API.

#include <chrono>
#include <concepts>
#include <optional>
#include <ranges>
#include <string_view>
#include <type_traits>

namespace sibila {

struct TimeOfDay;
struct Duration;
struct Blob;
struct Decimal;
struct Uuid;
struct Unset;

namespace detail {

template <typename T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;

template <typename T>
concept Integer = std::integral<T> && !std::same_as<T, bool>;

template <typename T>
concept Collection = std::ranges::range<T> && !std::convertible_to<T, std::string_view> && !Optional<T>;

template <typename T>
concept Pairs = Collection<T> && requires(std::ranges::range_value_t<T> entry) { entry.second; };

template <typename T>
concept SystemTime = std::same_as<typename T::clock, std::chrono::system_clock>;

template <typename T, typename... Choices>
concept OneOf = (std::same_as<T, Choices> || ...);

template <typename T>
concept Bindable = std::is_arithmetic_v<T> || std::ranges::range<T> || Optional<T> || SystemTime<T> ||
                   OneOf<T, const char*, char*, std::nullopt_t, std::chrono::year_month_day, TimeOfDay,
                         Duration, Blob, Decimal, Uuid, Unset>;

}  // namespace detail
}  // namespace sibila
