#include "cluster/messenger.h"

namespace sibila::cluster {
namespace {

constexpr std::size_t kServedRemembered = 20'000;
constexpr std::size_t kBytesOfRequest = 2048;

}  // namespace

void Messenger::send_bytes(const Address& to, wire::Kind kind, Bytes body, Completion<Bytes> done) {
  const std::uint64_t call = ++last_call_;
  const Runtime::TimerId timer = runtime_.after(to.timeout, [this, call] {
    finish(call, fail(ErrorCode::kTimeout, "Node {} did not answer in time", calls_.at(call).endpoint));
  });
  calls_[call] = {to.endpoint, timer, std::move(done)};
  wire::Envelope envelope;
  envelope.set_to(to.id);
  envelope.set_to_boot(to.id == self_ ? boot_ : boots_[to.id]);
  envelope.set_epoch(to.epoch);
  envelope.set_call(call);
  envelope.set_kind(kind);
  envelope.set_body(std::move(body));
  post(to.endpoint, std::move(envelope));
}

void Messenger::post(const std::string& endpoint, wire::Envelope envelope) {
  if (view_) envelope.set_cluster_id(view_->state.cluster_id());
  envelope.set_from(self_);
  envelope.set_from_endpoint(endpoint_);
  envelope.set_from_boot(boot_);
  lineage.stamp(envelope);
  if (envelope.to() != self_) return runtime_.host.send(endpoint, envelope.SerializeAsString());
  runtime_.host.post([this, own = std::move(envelope)]() mutable { dispatch(std::move(own)); });
}

void Messenger::receive(BytesView message) {
  Result<wire::Envelope> envelope = parse<wire::Envelope>(message);
  if (!envelope) return;
  const bool is_from_member = view_ && envelope->cluster_id() == view_->state.cluster_id() &&
                              envelope->to() == self_ && view_->find(envelope->from()) != nullptr;
  if (is_from_member && !lineage.note(*envelope)) return on_old_copy();
  dispatch(*std::move(envelope));
}

void Messenger::dispatch(wire::Envelope envelope) {
  if (!envelope.is_reply()) {
    const auto service = services_.find(envelope.kind());
    if (service == services_.end() || (service->second.guard == Guard::kOnce && !is_first_time(envelope)))
      return;
    return runtime_.spawn(answer(std::move(envelope), service->second));
  }
  // Calls are numbered afresh at each start.
  if (envelope.to_boot() != boot_ || !calls_.contains(envelope.call())) return;
  if (view_ && envelope.cluster_id() == view_->state.cluster_id()) {
    boots_[envelope.from()] = envelope.from_boot();
    on_reply(envelope);
  }
  if (!envelope.has_error_code()) return finish(envelope.call(), std::move(*envelope.mutable_body()));
  finish(envelope.call(), Failure(Error{static_cast<ErrorCode>(envelope.error_code()), envelope.body()}));
}

bool Messenger::is_first_time(const wire::Envelope& request) {
  // What an earlier run of this node served is forgotten, so a request that was meant for one gets no answer.
  if (request.to_boot() != boot_) return false;
  Served& served = served_[request.from_boot()];
  if (request.call() <= served.floor || !served.calls.insert(request.call()).second) return false;
  if (served.calls.size() > kServedRemembered)
    served.floor = served.calls.extract(served.calls.begin()).value();
  return true;
}

void Messenger::finish(std::uint64_t call, Result<Bytes> outcome) {
  auto ended = calls_.extract(call);
  if (!ended) return;
  runtime_.cancel(ended.mapped().timer);
  ended.mapped().done(std::move(outcome));
}

void Messenger::give_up_on(const std::string& endpoint) {
  std::vector<std::uint64_t> lost;
  for (const auto& [id, call] : calls_) {
    if (call.endpoint == endpoint) lost.push_back(id);
  }
  for (const std::uint64_t id : lost)
    finish(id, fail(ErrorCode::kConnection, "Node {} cannot be reached", endpoint));
}

Async<> Messenger::answer(wire::Envelope request, const Service& service) {
  const std::size_t weight = kBytesOfRequest + request.body().size();
  Result<Bytes> outcome;
  if (service.guard >= Guard::kFenced && bytes_in_service_ > most_bytes_in_service) {
    outcome = fail(ErrorCode::kOverloaded, "Node {} is overloaded", endpoint_);
  } else {
    bytes_in_service_ += weight;
    outcome = co_await guard_and_run(request, service).attempt();
    bytes_in_service_ -= weight;
  }
  wire::Envelope reply;
  reply.set_is_reply(true);
  reply.set_to(request.from());
  reply.set_to_boot(request.from_boot());
  reply.set_call(request.call());
  reply.set_kind(request.kind());
  reply.set_epoch(view_ ? view_->epoch() : 0);
  if (!outcome) reply.set_error_code(static_cast<std::int32_t>(outcome.error().code));
  reply.set_body(std::move(outcome ? *outcome : outcome.error().message));
  post(request.from_endpoint(), std::move(reply));
  co_return {};
}

Async<Bytes> Messenger::guard_and_run(const wire::Envelope& request, const Service& service) {
  if (service.guard >= Guard::kMember) {
    if (!view_ || request.cluster_id() != view_->state.cluster_id() || request.to() != self_)
      co_return fail(ErrorCode::kConnection, "The node at {} is another one now, or of another cluster",
                     endpoint_);
    if (view_->has_removed(request.from()))
      co_return fail(kRemoved, "This node has been removed from its cluster");
  }
  if (service.guard >= Guard::kCaughtUp && request.epoch() > view_->epoch()) co_await catch_up(request);
  if (service.guard >= Guard::kFenced && request.epoch() < view_->state.fence())
    co_return fail(kStale, "The ring has changed");
  co_return co_await service.run(request);
}

}  // namespace sibila::cluster
