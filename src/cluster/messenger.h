#pragma once

#include <set>

#include <boost/unordered/unordered_flat_map.hpp>

#include "cluster/directory.h"
#include "cluster/lineage.h"
#include "cluster/runtime.h"
#include "cluster/soundness.h"
#include "cluster/view.h"

namespace sibila::cluster {

using namespace std::chrono_literals;

inline constexpr Duration kCallTimeout = 2s;

/// The request was placed by an epoch that is over, or the node is not ready for it. Nothing was done.
inline constexpr ErrorCode kStale = ErrorCode::kBootstrapping;
/// The longest wait before a stale request is tried again, by when its sender has usually caught up.
inline constexpr Duration kStalePause = 10ms;
/// The sender is no longer a member.
inline constexpr ErrorCode kRemoved = ErrorCode::kUnauthorized;

template <typename Message>
Result<> parse_into(Message& message, BytesView bytes) {
  bool is_good = message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
  if constexpr (requires { is_sound(message); }) is_good = is_good && is_sound(message);
  if (is_good) return {};
  return fail(ErrorCode::kProtocol, "A message from another node, or a stored one, is malformed");
}

template <typename Message>
Result<Message> parse(BytesView bytes) {
  Result<Message> message;
  if (Result<> parsed = parse_into(*message, bytes); !parsed) message = Failure(std::move(parsed).error());
  return message;
}

/// Where a request goes, and the epoch by which it was sent there.
struct Address {
  Address(const View& view, const Member& member)
      : endpoint(member.endpoint()), id(member.id()), epoch(view.epoch()), follows_member(true) {}
  /// Whoever is there.
  explicit Address(std::string where) : endpoint(std::move(where)) {}
  Address(const View& view, const Member& member, Duration patience) : Address(view, member) {
    timeout = patience;
  }

  std::string endpoint;
  Bytes id;
  std::uint64_t epoch = 0;
  Duration timeout = kCallTimeout;
  /// If the member has answered from another endpoint, the request goes there.
  bool follows_member = false;
};

/// Requests and replies between nodes, a node's own to itself included.
class Messenger {
 public:
  /// What holds before a request is served. Each includes those before it.
  enum class Guard {
    kNone,
    kMember,    ///< It is from this cluster, and for this node.
    kCaughtUp,  ///< This node has reached the request's epoch, and is not in quarantine.
    kFenced,    ///< That epoch is not behind the fence. A handler runs in the same turn as this check.
    kOnce,      ///< It has not been served before.
  };

  Messenger(Runtime& runtime, const ViewPtr& view, Bytes self, std::string endpoint, std::uint64_t boot)
      : lineage(boot),
        runtime_(runtime),
        view_(view),
        self_(std::move(self)),
        endpoint_(std::move(endpoint)),
        boot_(boot) {}

  /// `handler` takes a Request, and perhaps its epoch too, and gives an Async of its reply.
  template <typename Request, typename Handler>
  void serve(wire::Kind kind, Guard guard, const Handler& handler) {
    services_[kind] = {
        guard, [handler](const wire::Envelope& envelope) { return serve_one<Request>(handler, envelope); }};
  }

  /// `done` is never called inline. Silence is kTimeout, and a node that cannot be reached kConnection.
  template <typename Reply>
  void send(const Address& to, wire::Kind kind, const google::protobuf::MessageLite& request,
            Completion<Reply> done) {
    send_bytes(to, kind, request.SerializeAsString(), [answer = std::move(done)](Result<Bytes> body) mutable {
      if (answer) answer(body ? parse<Reply>(*body) : Failure(std::move(body).error()));
    });
  }

  template <typename Reply = wire::Nothing, typename Request>
  Async<Reply> call(Address to, wire::Kind kind, Request request) {
    co_return co_await completion_of<Reply>(
        runtime_, [&](Completion<Reply> done) { send(to, kind, request, std::move(done)); });
  }

  void receive(BytesView message);
  /// Fails the calls that await that endpoint.
  void give_up_on(const std::string& endpoint);

  /// This node's own, where replies are sent.
  const std::string& endpoint() const { return endpoint_; }
  void set_endpoint(std::string endpoint) { endpoint_ = std::move(endpoint); }

  Directory directory;
  Lineage lineage;
  /// With this much being served, as when the disk stalls, requests for data are refused. Their senders keep
  /// hints.
  std::size_t most_bytes_in_service = 0;
  /// Hears that this node's folder is an old copy. The request that showed it is not served.
  std::function<void()> on_old_copy;
  /// Hears that a member has said something of its folder that must be stored now.
  std::function<void()> on_urgent_mark;
  /// Hears of a ping from a cluster that this node is not in.
  std::function<void(const wire::Envelope&)> on_foreign_ping;
  /// Hears of each reply from a member, before its caller does.
  std::function<void(const wire::Envelope&)> on_reply;
  /// Brings this node to the envelope's epoch, by asking its sender.
  std::function<Async<>(const wire::Envelope&)> catch_up;

 private:
  using EnvelopePtr = std::unique_ptr<wire::Envelope>;

  struct Service {
    Guard guard;
    std::function<Async<Bytes>(const wire::Envelope&)> run;
  };
  struct Call {
    std::string endpoint;
    Runtime::TimerId timer;
    Completion<Bytes> done;
  };
  /// The calls of one run of a node that have been served. Those below the first count as served too.
  struct Served {
    std::set<std::uint64_t> calls;
    std::uint64_t floor = 0;
  };

  template <typename Request, typename Handler>
  static Async<Bytes> serve_one(Handler handler, const wire::Envelope& envelope) {
    Request request;
    co_await parse_into(request, envelope.body());
    if constexpr (std::invocable<Handler, Request, std::uint64_t>) {
      co_return (co_await handler(std::move(request), envelope.epoch())).SerializeAsString();
    } else {
      co_return (co_await handler(std::move(request))).SerializeAsString();
    }
  }

  void send_bytes(const Address& to, wire::Kind kind, Bytes body, Completion<Bytes> done);
  /// Envelopes are used again, which spares allocating each of their strings.
  EnvelopePtr blank_envelope();
  void recycle(EnvelopePtr envelope);
  void post(const std::string& endpoint, EnvelopePtr envelope);
  void dispatch(EnvelopePtr envelope);
  void take_reply(wire::Envelope& reply);
  void finish(std::uint64_t call, Result<Bytes> outcome);
  Async<> answer(EnvelopePtr request, const Service& service);
  Async<Bytes> guard_and_run(const wire::Envelope& request, const Service& service);
  bool is_first_time(const wire::Envelope& request);

  Runtime& runtime_;
  const ViewPtr& view_;
  const Bytes self_;
  std::string endpoint_;
  const std::uint64_t boot_;
  std::map<wire::Kind, Service> services_;
  std::size_t bytes_in_service_ = 0;
  std::uint64_t last_call_ = 0;
  boost::unordered_flat_map<std::uint64_t, Call> calls_;
  std::vector<EnvelopePtr> spare_envelopes_;
  std::map<Bytes, std::uint64_t> boots_;
  std::map<std::uint64_t, Served> served_;
};

}  // namespace sibila::cluster
