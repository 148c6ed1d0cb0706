#pragma once

#include "cluster/context.h"

/// Reads and erases the spans that cluster/unrepaired.h stores. For control.
namespace sibila::cluster {

/// Serves UNREPAIRED, which gives a table's spans, and REPAIRED, which erases those from before the step.
void serve_spans(Context& context);

/// The least `since` of the spans that have any of those tokens. Nothing if none has.
std::optional<Timestamp> unrepaired_since(const wire::Spans& spans, model::TokenRange tokens);
/// Of the spans that the snapshot has, with one for each range of tokens.
Result<wire::Spans> read_spans(store::Snapshot& snapshot, schema::Generation table);

/// For when the cluster is idle. Erases the spans of dropped tables and of others' ranges, and joins the
/// rest, which would else pile up while a replica is away. Fails if the view's step ends first.
Async<> tidy_spans(Context& context, ViewPtr view);

}  // namespace sibila::cluster
