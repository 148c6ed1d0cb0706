#pragma once

// The templates that value.h declares.

#include "sibila/value.h"

namespace sibila {

template <typename T>
Value::Variant Value::wrap(T value) {
  if constexpr (std::same_as<T, std::nullopt_t>) {
    return {};
  } else if constexpr (detail::Optional<T>) {
    return value ? Value(*std::move(value)).variant_ : Variant();
  } else if constexpr (detail::Integer<T>) {
    if (std::in_range<std::int64_t>(value)) return static_cast<std::int64_t>(value);
    return Decimal{std::to_string(value)};
  } else if constexpr (std::floating_point<T>) {
    return static_cast<double>(value);
  } else if constexpr (std::convertible_to<T, std::string_view>) {
    return std::string(std::move(value));
  } else if constexpr (std::same_as<T, List> || std::same_as<T, Map>) {  // NOLINT(bugprone-branch-clone)
    return Variant(std::in_place_type<T>, std::move(value));
  } else if constexpr (detail::Pairs<T>) {
    return Map(value.begin(), value.end());
  } else if constexpr (detail::Collection<T>) {
    return List(std::cbegin(value), std::cend(value));
  } else if constexpr (std::convertible_to<T, Date>) {
    return Date(value);
  } else if constexpr (detail::SystemTime<T>) {
    return Instant(std::chrono::floor<std::chrono::milliseconds>(value));
  } else {
    return Variant(std::in_place_type<T>, std::move(value));
  }
}

template <typename T>
Result<T> Value::as() const {
  if constexpr (std::same_as<T, Value>) {
    return Result<T>(std::in_place, *this);
  } else if constexpr (detail::Optional<T>) {
    if (is_null()) return Result<T>(std::in_place);
    auto inner = as<typename T::value_type>();
    if (!inner) return std::unexpected(std::move(inner).error());
    return Result<T>(std::in_place, *std::move(inner));
  } else if constexpr (detail::Integer<T>) {
    const auto* number = std::get_if<std::int64_t>(&variant_);
    if (number == nullptr || !std::in_range<T>(*number)) return mismatch(std::int64_t{});
    return static_cast<T>(*number);
  } else if constexpr (std::floating_point<T>) {
    const auto* number = std::get_if<double>(&variant_);
    if (number == nullptr) return mismatch(double{});
    return static_cast<T>(*number);
  } else if constexpr (detail::Collection<T>) {
    return as_collection<T>();
  } else {
    const auto* held = std::get_if<T>(&variant_);
    if (held == nullptr) return mismatch(Variant(std::in_place_type<T>));
    return *held;
  }
}

template <typename T>
Result<T> Value::as_collection() const {
  using Element = std::ranges::range_value_t<T>;
  using Held = std::conditional_t<detail::Pairs<T>, Map, List>;
  T collection;
  if (is_null()) return collection;
  const auto* held = std::get_if<Held>(&variant_);
  if (held == nullptr) return mismatch(Variant(std::in_place_type<Held>));
  for (const auto& entry : *held) {
    if constexpr (detail::Pairs<T>) {
      auto key = entry.first.template as<std::remove_const_t<typename Element::first_type>>();
      if (!key) return std::unexpected(std::move(key).error());
      auto mapped = entry.second.template as<typename Element::second_type>();
      if (!mapped) return std::unexpected(std::move(mapped).error());
      collection.insert(collection.end(), Element(*std::move(key), *std::move(mapped)));
    } else {
      auto element = entry.template as<Element>();
      if (!element) return std::unexpected(std::move(element).error());
      collection.insert(collection.end(), *std::move(element));
    }
  }
  return collection;
}

}  // namespace sibila
