#pragma once

#include <concepts>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>

#include <fmt/core.h>

#include "sibila/value.h"

/// Writes JSON. Boost.JSON would spell 21.5 as 2.15E1, and build a tree first.
namespace pulso::api {

/// Text that is JSON already.
struct Json {
  std::string text;

  static Json null() { return {"null"}; }
};

inline Json to_json(Json json) {
  return json;
}
/// `text` must be UTF-8.
Json to_json(std::string_view text);
/// In UTC.
Json to_json(sibila::Instant time);

/// A number must be finite. Zero has no sign.
template <typename T>
  requires std::is_arithmetic_v<T>
Json to_json(T value) {
  if constexpr (std::is_floating_point_v<T>) value += 0;
  return {fmt::format("{}", value)};
}

template <typename T>
Json to_json(const std::optional<T>& value) {
  return value ? to_json(*value) : Json::null();
}

class Object {
 public:
  /// `name` needs no escaping.
  template <typename T>
  Object& add(std::string_view name, const T& value) {
    text_.append(text_.size() > 1 ? ",\"" : "\"").append(name).append("\":").append(to_json(value).text);
    return *this;
  }

  Json done() { return {std::move(text_ += '}')}; }

 private:
  std::string text_ = "{";
};

class Array {
 public:
  template <typename T>
  void add(const T& value) {
    text_.append(text_.size() > 1 ? "," : "").append(to_json(value).text);
  }

  Json done() { return {std::move(text_ += ']')}; }

 private:
  std::string text_ = "[";
};

template <std::ranges::range Items, typename Encode>
Json to_array(const Items& items, Encode encode) {
  Array array;
  for (const auto& item : items) array.add(encode(item));
  return array.done();
}

/// Some of a user's text, fit for an error message: short, and ASCII.
std::string excerpt(std::string_view text);

}  // namespace pulso::api
