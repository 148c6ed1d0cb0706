#pragma once

#include "replica/keys.h"

namespace sibila::replica {

/// The key of a partition's Paxos acceptor in its Section: the first byte of the token, and then the prefix.
///
/// A Section's keys go to the memtable's stripes by their first bytes. Every prefix starts alike, so without
/// that byte all votes would take one lock. The acceptors of one table are still in the order of their
/// prefixes.
inline Bytes acceptor_key(BytesView prefix) {
  return concat(prefix.substr(kGenerationSize, 1), prefix);
}

}  // namespace sibila::replica
