#pragma once

#include <span>
#include <string_view>

namespace pulso::api {

struct Asset {
  std::string_view name;
  std::string_view content;
};

/// The dashboard's files and the API's description, which embed.cmake compiles in.
std::span<const Asset> assets();

}  // namespace pulso::api
