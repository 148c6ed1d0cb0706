#pragma once

#include <functional>

#include "replica/sections.h"
#include "schema/schema.h"
#include "upgrade/old_store.h"

/// Format 1 kept a node's own state in one family, each key under the letter of its section.
namespace sibila::upgrade {

/// Those of the users' keyspaces, by their generations. The rows of any other generation were dropped.
Result<std::vector<schema::TablePtr>> read_old_tables(const OldStore& old);

using EntryVisitor = std::function<Result<>(replica::Section section, BytesView key, BytesView value)>;
/// Gives each entry that the sections of the current format are to hold. Every index of `tables` is entered
/// as yet to be built. Format 1 did not note what was unrepaired, so on a member all rows are.
Result<> read_old_sections(const OldStore& old, std::span<const schema::TablePtr> tables,
                           const EntryVisitor& visit);

/// A time that the node's clock had not passed at any of its writes.
Timestamp old_clock(const OldStore& old);

}  // namespace sibila::upgrade
