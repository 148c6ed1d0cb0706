#include "cluster/data/bundler.h"

namespace sibila::cluster {
namespace {

/// A larger write travels alone.
constexpr std::size_t kLargestBundle = 32 << 10;

}  // namespace

void Bundler::send(const ViewPtr& view, const Member& to, schema::Generation table, BytesView patch,
                   Completion<wire::Nothing> done) {
  if (bundles_.empty()) context_.runtime.host.post([this] { send_all(); });
  const auto [open, is_new] = open_.try_emplace({&to, table});
  if (is_new || bundles_[open->second].request.data().size() + patch.size() > kLargestBundle) {
    open->second = bundles_.size();
    bundles_.push_back({view, &to});
  }
  Bundle& bundle = bundles_[open->second];
  bundle.request.mutable_data()->append(patch);
  bundle.waiters.push_back(std::move(done));
}

void Bundler::send_all() {
  open_.clear();
  for (Bundle& bundle : std::exchange(bundles_, {})) {
    context_.messenger.send<wire::Nothing>(
        {*bundle.view, *bundle.to, context_.settings.timeouts.write}, wire::WRITE, bundle.request,
        [waiters = std::move(bundle.waiters)](const Result<wire::Nothing>& reply) mutable {
          for (Completion<wire::Nothing>& waiter : waiters) waiter(reply);
        });
  }
}

}  // namespace sibila::cluster
