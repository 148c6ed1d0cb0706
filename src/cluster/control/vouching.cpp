#include "cluster/control/vouching.h"

#include "base/log.h"

namespace sibila::cluster {
namespace {

/// Members that are running have vouched long before this.
constexpr Duration kVouchingGrace = 1500ms;
constexpr Duration kVouchingReminder = 60s;
constexpr Duration kVouchingPoll = 100ms;

void warn_of_no_vouching(Context& context) {
  Messenger& messenger = context.messenger;
  const std::string silent =
      messenger.directory.list(messenger.marks.yet_to_vouch(*context.view, context.self));
  if (context.common.lineage.is_quarantined()) {
    log::warning(
        "This folder is a copy, and is not yet vouched for by {}. It may lack writes that the node "
        "acknowledged, so the node serves nothing until they run. If they are lost for good and the copy was "
        "made after this node last ran, delete the file ORIGIN from the folder and start the node again",
        silent);
  } else {
    log::warning(
        "This node's folder is not yet vouched for by {}. It is no copy, so the node serves; but if its disk "
        "was rolled back to a snapshot, it may give stale rows until they run",
        silent);
  }
}

}  // namespace

Async<> await_vouching(Context& context) {
  Runtime& runtime = context.runtime;
  Duration warns_at = runtime.now() + kVouchingGrace;
  bool has_warned = false;
  while (!context.messenger.marks.is_vouched_for(*context.view, context.self)) {
    if (runtime.now() >= warns_at) {
      warn_of_no_vouching(context);
      has_warned = true;
      warns_at = runtime.now() + kVouchingReminder;
    }
    co_await runtime.sleep(kVouchingPoll);
  }
  if (has_warned || context.common.lineage.is_quarantined())
    log::info("Every member has vouched for this node's folder");
  co_return {};
}

}  // namespace sibila::cluster
