#include "cluster/messenger.h"

namespace sibila::cluster {
namespace {

/// About what a request takes while it is served, besides its own bytes.
constexpr std::size_t kBytesOfRequest = 2048;
/// A loop tells the node of what it is serving in steps of this, so that few requests touch the shared count.
constexpr std::size_t kClaimStep = 256 << 10;
constexpr std::size_t kMostSpareEnvelopes = 256;
constexpr std::size_t kLargestSpareEnvelope = 4096;
constexpr std::size_t kLargestKeptBuffer = 128 << 10;
/// Expiring calls looks at all of them, so it is not done more often than this.
constexpr Duration kShortestExpiryInterval = 5ms;

void trim(Bytes& buffer) {
  if (buffer.capacity() > kLargestKeptBuffer) Bytes().swap(buffer);
}

}  // namespace

Messenger::Messenger(Host& host, Runtime& runtime, const ViewPtr& view, Sender self, Lineage& lineage,
                     Budget& in_service)
    : marks(lineage),
      host_(host),
      runtime_(runtime),
      view_(view),
      self_(std::move(self)),
      lineage_(lineage),
      in_service_(in_service),
      claim_(&in_service),
      last_call_(std::uint64_t{self_.loop} << kCallCountBits) {
  reply_.set_is_reply(true);
  for (wire::Envelope* envelope : {&request_, &reply_}) {
    envelope->set_from(self_.id);
    envelope->set_from_boot(self_.boot);
  }
}

void Messenger::start_call(const Destination& to, wire::Kind kind, const Protobuf& request,
                           Completion<Body> done) {
  const std::uint64_t call = ++last_call_;
  const std::string& endpoint = to.follows_member ? directory.endpoint_of(to.id, to.endpoint) : to.endpoint;
  const Duration deadline = runtime_.now() + to.timeout;
  calls_.try_emplace(call, endpoint, deadline, std::move(done));
  watch_deadline(deadline);
  if (to.id == self_.id) return services_.at(kind)->answer_own(call, to.epoch, request);

  request_.set_to(to.id);
  request_.set_epoch(to.epoch);
  request_.set_call(call);
  request_.set_kind(kind);
  request.SerializeToString(request_.mutable_body());
  marks.stamp(request_);
  host_.send(endpoint, seal(request_));
  trim(sealed_);
}

BytesView Messenger::seal(wire::Envelope& envelope) {
  if (view_ && envelope.cluster_id().empty()) envelope.set_cluster_id(view_->state.cluster_id());
  if (envelope.from_endpoint() != self_.endpoint) envelope.set_from_endpoint(self_.endpoint);
  envelope.SerializeToString(&sealed_);
  trim(*envelope.mutable_body());
  return sealed_;
}

void Messenger::watch_deadline(Duration deadline) {
  if (expiry_ && expiry_->first <= deadline) return;
  if (expiry_) runtime_.cancel(*expiry_);
  expiry_ = runtime_.at(deadline, [this] { expire_calls(); });
}

void Messenger::expire_calls() {
  expiry_.reset();
  const Duration now = runtime_.now();
  std::vector<std::pair<std::uint64_t, std::string>> expired;
  Duration next = Duration::max();
  for (const auto& [id, call] : calls_) {
    if (call.deadline <= now) {
      expired.emplace_back(id, call.endpoint);
    } else {
      next = std::min(next, call.deadline);
    }
  }
  if (next != Duration::max()) watch_deadline(std::max(next, now + kShortestExpiryInterval));

  std::ranges::sort(expired);
  for (const auto& [id, endpoint] : expired) {
    // Pings watch over control's connections, and over no others.
    if (self_.loop != kControl) host_.reconnect(endpoint);
    finish(id, fail(ErrorCode::kTimeout, "Node {} did not answer in time", endpoint));
  }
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

void Messenger::finish(std::uint64_t call, Result<Body> outcome) {
  const auto found = calls_.find(call);
  if (found == calls_.end()) return;
  Completion<Body> done = std::move(found->second.done);
  calls_.erase(found);
  done(std::move(outcome));
}

void Messenger::receive(BytesView message, LinkId link) {
  if (spare_envelopes_.empty()) spare_envelopes_.push_back(std::make_unique<wire::Envelope>());
  EnvelopePtr envelope = std::move(spare_envelopes_.back());
  spare_envelopes_.pop_back();
  if (!parse_into(*envelope, message)) return;

  const bool is_of_cluster = view_ && envelope->cluster_id() == view_->state.cluster_id();
  if (is_of_cluster && envelope->to() == self_.id && view_->find(envelope->from()) != nullptr) {
    const Marks::Finding finding = marks.note(*envelope);
    if (finding == Marks::Finding::kOldCopy) return on_old_copy();
    if (finding == Marks::Finding::kUrgentNews) on_urgent_mark();
  }
  if (envelope->is_reply()) {
    take_reply(*envelope);
    return recycle(std::move(envelope));
  }
  if (!is_of_cluster && envelope->kind() == wire::PING) on_foreign_ping(*envelope);

  Service* service = wire::Kind_IsValid(envelope->kind()) ? services_.at(envelope->kind()).get() : nullptr;
  if (service == nullptr) return;
  // What an earlier run of this node served is forgotten, so a request that was meant for one gets no answer.
  if (service->guard == Guard::kOnce &&
      (envelope->to_boot() != self_.boot ||
       !served_.add(envelope->from(), envelope->from_boot(), envelope->call())))
    return;
  runtime_.spawn(service->answer(std::move(envelope), link));
}

void Messenger::recycle(EnvelopePtr envelope) {
  if (envelope->body().capacity() <= kLargestSpareEnvelope && spare_envelopes_.size() < kMostSpareEnvelopes)
    spare_envelopes_.push_back(std::move(envelope));
}

void Messenger::take_reply(const wire::Envelope& reply) {
  // Calls are numbered afresh at each start.
  if (reply.to_boot() != self_.boot || !calls_.contains(reply.call())) return;
  if (view_ && reply.cluster_id() == view_->state.cluster_id()) on_reply(reply);
  if (!reply.has_error_code()) return finish(reply.call(), Body{reply.body()});
  finish(reply.call(), Failure(Error{static_cast<ErrorCode>(reply.error_code()), reply.body()}));
}

Result<> Messenger::check_sender(Guard guard, const wire::Envelope& request) const {
  if (guard == Guard::kNone) return {};
  if (!view_ || request.cluster_id() != view_->state.cluster_id() || request.to() != self_.id) {
    return fail(ErrorCode::kConnection, "The node at {} is another one now, or of another cluster",
                self_.endpoint);
  }
  if (view_->has_removed(request.from()))
    return fail(kRemoved, "This node has been removed from its cluster");
  return check_fit_to_serve(guard);
}

Result<> Messenger::check_fit_to_serve(Guard guard) const {
  if (guard >= Guard::kFenced && in_service_.is_spent())
    return fail(ErrorCode::kOverloaded, "Node {} is overloaded", self_.endpoint);
  if (guard >= Guard::kCaughtUp && lineage_.is_quarantined())
    return fail(ErrorCode::kConnection, "Node {} waits for the others to vouch for its folder",
                self_.endpoint);
  return {};
}

bool Messenger::must_catch_up(Guard guard, std::uint64_t epoch) const {
  return guard >= Guard::kCaughtUp && epoch > view_->epoch();
}

Result<> Messenger::check_fence(Guard guard, std::uint64_t epoch) const {
  if (guard >= Guard::kFenced && epoch < view_->state.fence()) return fail(kStale, "The ring has changed");
  return {};
}

void Messenger::send_reply(EnvelopePtr request, LinkId link, Result<const Protobuf*> outcome) {
  reply_.set_to(request->from());
  reply_.set_to_boot(request->from_boot());
  reply_.set_call(request->call());
  reply_.set_kind(request->kind());
  reply_.set_epoch(view_ ? view_->epoch() : 0);
  if (outcome) {
    reply_.clear_error_code();
    (*outcome)->SerializeToString(reply_.mutable_body());
  } else {
    reply_.set_error_code(static_cast<std::int32_t>(outcome.error().code));
    reply_.set_body(outcome.error().message);
  }
  // A request for another node quoted no mark of this one, so its reply must not pass for a checked run's.
  reply_.clear_from_mark();
  if (request->to() == self_.id) marks.stamp(reply_);
  host_.reply(link, request->from_endpoint(), seal(reply_));
  trim(sealed_);
  recycle(std::move(request));
}

Messenger::InService::InService(Messenger& owner, std::size_t request_size)
    : owner_(owner), weight_(kBytesOfRequest + request_size) {
  owner_.bytes_in_service_ += weight_;
  owner_.claim_.resize(owner_.bytes_in_service_ / kClaimStep * kClaimStep);
}

Messenger::InService::~InService() {
  owner_.bytes_in_service_ -= weight_;
  owner_.claim_.resize(owner_.bytes_in_service_ / kClaimStep * kClaimStep);
}

}  // namespace sibila::cluster
