#pragma once

namespace sibila::schema {
namespace stored {
class Change;
}

/// Whether its types and tables have the shapes that statements give them, which all other code assumes.
bool is_sound(const stored::Change& change);

}  // namespace sibila::schema
