#pragma once

#include "cluster/context.h"

/// A trace stays in the memory of the node that coordinated its request. Drivers ask any node for it, which
/// then asks the others.
namespace sibila::cluster {

/// Answers other nodes with what `find` gives of this node's traces.
void serve_traces(Context& context, std::function<wire::Traces(const wire::TraceIds&)> find);

/// From every member that is up and answers, this one included. It does not wait for the rest once it has all
/// that were asked for by id.
Async<wire::Traces> gather_traces(Context& context, wire::TraceIds wanted);

}  // namespace sibila::cluster
