#pragma once

#include <string_view>

namespace pulso::api {

/// The commit that this was built from, with "-dirty" if the tree differed; or "unknown". From commit.cmake.
std::string_view built_commit();

}  // namespace pulso::api
