#pragma once

#include <span>

#include "cluster/view.h"

/// Above ONE, one replica sends a read's rows, and the others a digest of each. Replicas may stop at
/// different rows, by how busy each is, so one digest of all would often differ where the data does not.
namespace sibila::cluster {

Result<wire::Rows> as_digests(const wire::Rows& reply, const schema::Table& table);

/// Gives each reply that has digests the rows that they stand for, as far as another reply has them. False if
/// the replicas differ, or if none has sent rows; the replies are then of no use.
Result<bool> restore_rows(std::span<wire::Rows> replies, const schema::Table& table);

}  // namespace sibila::cluster
