#pragma once

#include "replica/patch.h"

namespace sibila::store {
class Page;
}

namespace sibila::replica {

/// Refuses what no node with this version of the table could have sent. The error is kBootstrapping, so that
/// the work is tried again: the usual cause is a column or a field that this node has yet to hear of.
Result<> check_partition(const schema::Table& table, BytesView prefix, const PartitionPatch& partition);

/// Likewise for one well-formed partition of a batch.
Result<> check_partition(const schema::Table& table, BytesView encoded);

/// Likewise for a page of rows, whose keys must also ascend.
Result<> check_page(const schema::Table& table, const store::Page& page);

}  // namespace sibila::replica
