#pragma once

#include <string>
#include <string_view>

namespace pulso::store {

/// 100 random bits, in letters and digits that cannot be mistaken for each other when typed into a console.
std::string make_key();

/// What is stored in place of a key. A key is random, so a fast hash is enough.
std::string digest_of(std::string_view key);
/// Whether `text` has the form of one, and so must not be shown.
bool is_digest(std::string_view text);

}  // namespace pulso::store
