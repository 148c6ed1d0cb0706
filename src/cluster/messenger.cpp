#include "cluster/messenger.h"

#include <algorithm>

namespace sibila::cluster {
namespace {

constexpr std::size_t kServedRemembered = 20'000;
constexpr std::size_t kBytesOfRequest = 2048;
constexpr std::size_t kMostSpareEnvelopes = 256;
constexpr std::size_t kLargestSpareEnvelope = 1024;

}  // namespace

Messenger::EnvelopePtr Messenger::blank_envelope() {
  if (spare_envelopes_.empty()) return std::make_unique<wire::Envelope>();
  EnvelopePtr envelope = std::move(spare_envelopes_.back());
  spare_envelopes_.pop_back();
  envelope->Clear();
  return envelope;
}

void Messenger::recycle(EnvelopePtr envelope) {
  if (envelope->body().capacity() <= kLargestSpareEnvelope && spare_envelopes_.size() < kMostSpareEnvelopes)
    spare_envelopes_.push_back(std::move(envelope));
}

void Messenger::send_bytes(const Address& to, wire::Kind kind, Bytes body, Completion<Bytes> done) {
  const std::uint64_t call = ++last_call_;
  const Runtime::TimerId timer = runtime_.after(to.timeout, [this, call] {
    finish(call, fail(ErrorCode::kTimeout, "Node {} did not answer in time", calls_.at(call).endpoint));
  });
  const std::string& endpoint = to.follows_member ? directory.endpoint_of(to.id, to.endpoint) : to.endpoint;
  calls_[call] = {endpoint, timer, std::move(done)};
  EnvelopePtr envelope = blank_envelope();
  envelope->set_to(to.id);
  envelope->set_to_boot(to.id == self_ ? boot_ : boots_[to.id]);
  envelope->set_epoch(to.epoch);
  envelope->set_call(call);
  envelope->set_kind(kind);
  envelope->set_body(std::move(body));
  lineage.stamp(*envelope);
  post(endpoint, std::move(envelope));
}

void Messenger::post(const std::string& endpoint, EnvelopePtr envelope) {
  if (view_) envelope->set_cluster_id(view_->state.cluster_id());
  envelope->set_from(self_);
  envelope->set_from_endpoint(endpoint_);
  envelope->set_from_boot(boot_);
  if (envelope->to() == self_)
    return runtime_.host.post([this, own = std::move(envelope)]() mutable { dispatch(std::move(own)); });
  runtime_.host.send(endpoint, envelope->SerializeAsString());
  recycle(std::move(envelope));
}

void Messenger::receive(BytesView message) {
  EnvelopePtr envelope = blank_envelope();
  if (!parse_into(*envelope, message)) return;
  const bool is_of_cluster = view_ && envelope->cluster_id() == view_->state.cluster_id();
  if (is_of_cluster && envelope->to() == self_ && view_->find(envelope->from()) != nullptr) {
    const Lineage::Finding finding = lineage.note(*envelope);
    if (finding == Lineage::Finding::kOldCopy) return on_old_copy();
    if (finding == Lineage::Finding::kUrgentNews) on_urgent_mark();
  }
  if (!is_of_cluster && envelope->kind() == wire::PING && !envelope->is_reply()) on_foreign_ping(*envelope);
  dispatch(std::move(envelope));
}

void Messenger::dispatch(EnvelopePtr envelope) {
  if (envelope->is_reply()) {
    take_reply(*envelope);
    return recycle(std::move(envelope));
  }
  const auto service = services_.find(envelope->kind());
  if (service == services_.end() || (service->second.guard == Guard::kOnce && !is_first_time(*envelope)))
    return;
  runtime_.spawn(answer(std::move(envelope), service->second));
}

void Messenger::take_reply(wire::Envelope& reply) {
  // Calls are numbered afresh at each start.
  if (reply.to_boot() != boot_ || !calls_.contains(reply.call())) return;
  if (view_ && reply.cluster_id() == view_->state.cluster_id()) {
    boots_[reply.from()] = reply.from_boot();
    on_reply(reply);
  }
  if (!reply.has_error_code()) return finish(reply.call(), std::move(*reply.mutable_body()));
  finish(reply.call(), Failure(Error{static_cast<ErrorCode>(reply.error_code()), reply.body()}));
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
  const auto found = calls_.find(call);
  if (found == calls_.end()) return;
  runtime_.cancel(found->second.timer);
  Completion<Bytes> done = std::move(found->second.done);
  calls_.erase(found);
  done(std::move(outcome));
}

void Messenger::give_up_on(const std::string& endpoint) {
  std::vector<std::uint64_t> lost;
  for (const auto& [id, call] : calls_) {
    if (call.endpoint == endpoint) lost.push_back(id);
  }
  std::ranges::sort(lost);
  for (const std::uint64_t id : lost)
    finish(id, fail(ErrorCode::kConnection, "Node {} cannot be reached", endpoint));
}

Async<> Messenger::answer(EnvelopePtr request, const Service& service) {
  const std::size_t weight = kBytesOfRequest + request->body().size();
  Result<Bytes> outcome;
  if (service.guard >= Guard::kFenced && bytes_in_service_ > most_bytes_in_service) {
    outcome = fail(ErrorCode::kOverloaded, "Node {} is overloaded", endpoint_);
  } else {
    bytes_in_service_ += weight;
    outcome = co_await guard_and_run(*request, service).attempt();
    bytes_in_service_ -= weight;
  }
  EnvelopePtr reply = blank_envelope();
  reply->set_is_reply(true);
  reply->set_to(request->from());
  reply->set_to_boot(request->from_boot());
  reply->set_call(request->call());
  reply->set_kind(request->kind());
  reply->set_epoch(view_ ? view_->epoch() : 0);
  if (!outcome) reply->set_error_code(static_cast<std::int32_t>(outcome.error().code));
  reply->set_body(std::move(outcome ? *outcome : outcome.error().message));
  // A request for another node quoted no mark of this one, so its reply must not pass for a checked run's.
  if (request->to() == self_) lineage.stamp(*reply);
  post(request->from_endpoint(), std::move(reply));
  recycle(std::move(request));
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
  if (service.guard >= Guard::kCaughtUp && lineage.is_quarantined())
    co_return fail(ErrorCode::kConnection, "Node {} waits for the others to vouch for its folder", endpoint_);
  if (service.guard >= Guard::kCaughtUp && request.epoch() > view_->epoch()) co_await catch_up(request);
  if (service.guard >= Guard::kFenced && request.epoch() < view_->state.fence())
    co_return fail(kStale, "The ring has changed");
  co_return co_await service.run(request);
}

}  // namespace sibila::cluster
