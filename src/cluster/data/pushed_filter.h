#pragma once

#include "model/read.h"

/// Which parts of a read's filter its replicas may apply, before their rows are merged.
namespace sibila::cluster {

/// If the merged row passes one test of a regular column, then so does the replica with the winning cell.
/// That does not hold for two tests, for counters, nor for a static whose row is on another replica. A
/// replica that `is_alone` in being asked applies them all.
std::vector<const model::Predicate*> tests_for_replicas(const model::Read& read, bool is_alone);

/// For a scan that the index of a static column serves: a read of only the statics, which replicas can
/// filter. It finds the partitions, whose rows are then read by their keys. Nothing for any other read.
std::optional<model::Read> search_of_statics(const model::Read& read);

}  // namespace sibila::cluster
