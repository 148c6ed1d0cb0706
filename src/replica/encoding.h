#pragma once

#include "model/mutation.h"
#include "store/batch.h"

namespace sibila::replica {

/// Adds a mutation's changes to a partition that the batch has begun.
///
/// Nothing in it counts as having died before `earliest_death`. A counter's increments become shards of
/// nobody, each with an id of its own, which the node that leads them adds to its own shard.
void add_mutation(store::Batch& batch, const model::Mutation& mutation,
                  Seconds earliest_death = std::numeric_limits<Seconds>::min());

/// Likewise, with each as a partition of its own table.
void encode_mutations(store::Batch& batch, model::Mutations mutations,
                      Seconds earliest_death = std::numeric_limits<Seconds>::min());

}  // namespace sibila::replica
