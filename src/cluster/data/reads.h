#pragma once

#include "cluster/context.h"

namespace sibila::cluster {

/// Gives `sink` the read's rows as enough replicas for `level` hold them together.
Async<> coordinate_read(Context& context, const model::Read& read, Consistency level, model::RowSink& sink);

/// The rows of each of an update's reads.
Async<std::vector<std::vector<model::RowCopy>>> read_for_update(Context& context,
                                                                std::span<const model::Read> reads,
                                                                Consistency level);

}  // namespace sibila::cluster
