#pragma once

#include "replica/patch.h"
#include "views/tables.h"

namespace sibila::views {

/// How many rows are refreshed side by side.
inline constexpr std::size_t kRowsAtOnce = 64;

/// Makes the view agree with some rows of its first table, as a quorum has them now. It may run any number of
/// times, on any nodes at once, and may stop at any point.
///
/// `written` may have what was just written to those rows. It spares a read, and changes no result.
Async<> refresh_rows(Tables& tables, const KeptView& view, std::span<const RowKey> rows,
                     const replica::Patch::value_type* written = nullptr);

/// Fails if what was read since `began` is too old to publish, or lacks a column that the view has gained.
Result<> check_publishable(const Tables& tables, const KeptView& view, Duration began);

}  // namespace sibila::views
