#include "cluster/traces.h"

namespace sibila::cluster {
namespace {

Async<wire::Traces> give_traces(wire::Traces found) {
  co_return found;
}

}  // namespace

void serve_traces(Context& context, std::function<wire::Traces(const wire::TraceIds&)> find) {
  context.messenger.serve<wire::TraceIds>(
      wire::TRACES, Messenger::Guard::kMember,
      [find_own = std::move(find)](const wire::TraceIds& wanted) { return give_traces(find_own(wanted)); });
}

Async<wire::Traces> gather_traces(Context& context, wire::TraceIds wanted) {
  const ViewPtr view = context.view;
  const Members asked = context.liveness.up_among(view->active());
  const Mailbox<std::pair<const Member*, Result<wire::Traces>>> box(context.runtime);
  for (const Member* member : asked) {
    context.messenger.send<wire::Traces>(
        {*view, *member, context.settings.timeouts.read}, wire::TRACES, wanted,
        [box, member](Result<wire::Traces> reply) { box.hand_over({member, std::move(reply)}); });
  }
  wire::Traces all;
  for (std::size_t left = asked.size(); left > 0; --left) {
    if (!wanted.wants_all() && all.traces_size() >= wanted.ids_size()) break;
    auto [member, reply] = co_await box.next();
    if (!reply) continue;
    for (wire::Trace& trace : *reply->mutable_traces()) {
      trace.set_coordinator(member->endpoint());
      *all.add_traces() = std::move(trace);
    }
  }
  co_return all;
}

}  // namespace sibila::cluster
