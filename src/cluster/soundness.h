#pragma once

#include "cluster/view.h"

/// What a message must hold besides being well formed: numbers that leave room for arithmetic, and a state
/// that a ring can be made of. parse() refuses any other. Rows and patches are checked against their tables,
/// where those are known.
namespace sibila::cluster {

bool is_sound(const wire::Acceptor& acceptor);
bool is_sound(const wire::Acceptors& acceptors);
bool is_sound(const wire::Ballot& ballot);
bool is_sound(const wire::Compare& compare);
bool is_sound(const wire::Entry& entry);
bool is_sound(const wire::Ping& ping);
bool is_sound(const wire::Read& read);
bool is_sound(const wire::Scope& scope);
bool is_sound(const wire::Traces& traces);
bool is_sound(const wire::Vote& vote);

}  // namespace sibila::cluster
