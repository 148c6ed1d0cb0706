#pragma once

namespace sibila::schema {

struct Keyspace;
namespace stored {
class Change;
}

/// Whether its types and tables have the shapes that statements give them, which all other code assumes.
bool is_sound(const stored::Change& change);

/// Whether its views, their ledgers and their tables all name one another.
bool has_sound_views(const Keyspace& keyspace);

}  // namespace sibila::schema
