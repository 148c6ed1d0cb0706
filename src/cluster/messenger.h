#pragma once

#include <array>
#include <typeinfo>

#include <boost/unordered/unordered_flat_map.hpp>

#include "base/budget.h"
#include "base/pooled.h"
#include "cluster/directory.h"
#include "cluster/host.h"
#include "cluster/lineage.h"
#include "cluster/runtime.h"
#include "cluster/served_calls.h"
#include "cluster/soundness.h"
#include "cluster/view.h"

namespace sibila::cluster {

using namespace std::chrono_literals;
using Protobuf = google::protobuf::MessageLite;

inline constexpr Duration kCallTimeout = 2s;

/// The request was placed by an epoch that is over, or the node is not ready for it. Nothing was done.
inline constexpr ErrorCode kStale = ErrorCode::kBootstrapping;
/// The longest wait before a stale request is tried again, by when its sender has usually caught up.
inline constexpr Duration kStalePause = 10ms;
/// Nothing was done, and the sender should ask another replica.
inline constexpr ErrorCode kDeclined = ErrorCode::kUnavailable;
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

/// For a Pool. A message that is used again keeps the memory of its strings.
template <typename Message>
struct Reusable {
  void clear() {
    constexpr std::size_t kLargestKept = 2048;
    if (message.ByteSizeLong() > kLargestKept) message = Message();
    message.Clear();
  }

  Message message;
};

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

/// An Address that owns nothing, for a request that leaves at once.
struct Destination {
  Destination(const Address& to)
      : endpoint(to.endpoint),
        id(to.id),
        epoch(to.epoch),
        timeout(to.timeout),
        follows_member(to.follows_member) {}
  Destination(const View& view, const Member& member, Duration patience)
      : endpoint(member.endpoint()), id(member.id()), epoch(view.epoch()), timeout(patience) {}

  const std::string& endpoint;
  const Bytes& id;
  std::uint64_t epoch;
  Duration timeout;
  bool follows_member = true;
};

/// One loop's requests and replies. A request for the node itself is a call of its handler on the same loop,
/// under the same guard and time limit, and is never encoded.
class Messenger {
 public:
  /// What holds before a request is served. Each includes those before it.
  enum class Guard {
    kNone,
    kMember,    ///< It is from this cluster, and for this node.
    kCaughtUp,  ///< This loop has reached the request's epoch, and the node is not in quarantine.
    kFenced,    ///< That epoch is not behind the loop's fence. A handler runs in the same turn as this check.
    kOnce,      ///< It has not been served before.
  };

  struct Sender {
    Bytes id;
    std::string endpoint;
    std::uint64_t boot;
    std::size_t loop;
  };

  /// All of the node's loops count what they are serving against `in_service`. Once that is spent, as when
  /// the disk stalls, requests for data are refused. Their senders keep hints.
  Messenger(Host& host, Runtime& runtime, const ViewPtr& view, Sender self, Lineage& lineage,
            Budget& in_service);

  /// `handler` takes a Request, and perhaps its epoch too, and gives an Async of its reply. The request lasts
  /// until that ends.
  template <typename Request, typename Handler>
  void serve(wire::Kind kind, Guard guard, const Handler& handler) {
    services_.at(kind) = std::make_unique<TypedService<Request, Handler>>(*this, guard, handler);
  }

  /// `done` is never called inline. Silence is kTimeout, and a node that cannot be reached kConnection.
  /// `Reply` is what the handler gives, or Nothing.
  template <typename Reply, typename Done>
  void send(const Destination& to, wire::Kind kind, const Protobuf& request, Done done) {
    start_call(to, kind, request, [answer = std::move(done)](Result<Body> body) mutable {
      answer(body ? body->take<Reply>() : Result<Reply>(Failure(std::move(body).error())));
    });
  }

  /// For a request whose outcome does not matter.
  void tell(const Destination& to, wire::Kind kind, const Protobuf& request) {
    start_call(to, kind, request, [](const Result<Body>&) {});
  }

  template <typename Reply = wire::Nothing, typename Request>
  Async<Reply> call(Address to, wire::Kind kind, Request request) {
    co_return co_await completion_of<Reply>(
        runtime_, [&](Completion<Reply> done) { send<Reply>(to, kind, request, std::move(done)); });
  }

  void receive(BytesView message, LinkId link);
  /// Fails the calls that await that endpoint.
  void give_up_on(const std::string& endpoint);
  /// After the view has changed.
  void forget_removed() { served_.forget_removed(*view_); }

  /// This node's own, where replies are sent.
  const std::string& endpoint() const { return self_.endpoint; }
  void set_endpoint(std::string endpoint) { self_.endpoint = std::move(endpoint); }

  Directory directory;
  Marks marks;

  /// Hears that this node's folder is an old copy. The request that showed it is not served.
  std::function<void()> on_old_copy;
  /// Hears that a member has said something of its folder that must be stored now.
  std::function<void()> on_urgent_mark;
  /// Hears of a ping from a cluster that this node is not in.
  std::function<void(const wire::Envelope&)> on_foreign_ping = [](const wire::Envelope&) {};
  /// Hears of each reply from another member, before its caller does.
  std::function<void(const wire::Envelope&)> on_reply;
  /// Brings this loop to the envelope's epoch, if need be by asking its sender.
  std::function<Async<>(const wire::Envelope&)> catch_up;

 private:
  using EnvelopePtr = std::unique_ptr<wire::Envelope>;

  /// A reply, as it came from another node or from a handler here. It lasts while its caller hears of it.
  struct Body {
    BytesView encoded;
    Protobuf* own = nullptr;

    template <typename Reply>
    Result<Reply> take() const {
      if constexpr (std::same_as<Reply, wire::Nothing>) return Reply();
      if (own == nullptr) return parse<Reply>(encoded);
      SIBILA_CHECK(typeid(*own) == typeid(Reply));
      return std::move(static_cast<Reply&>(*own));
    }
  };

  struct Call {
    std::string endpoint;
    Duration deadline;
    Completion<Body> done;
  };

  /// Counts a request as being served, for as long as it lives.
  class InService {
   public:
    InService(Messenger& owner, std::size_t request_size);
    ~InService();
    InService(const InService&) = delete;
    InService& operator=(const InService&) = delete;

   private:
    Messenger& owner_;
    const std::size_t weight_;
  };

  struct Service {
    explicit Service(Guard chosen) : guard(chosen) {}
    virtual ~Service() = default;

    virtual Async<> answer(EnvelopePtr envelope, LinkId link) = 0;
    virtual void answer_own(std::uint64_t call, std::uint64_t epoch, const Protobuf& request) = 0;

    const Guard guard;
  };

  template <typename Request, typename Handler>
  class TypedService;

  void start_call(const Destination& to, wire::Kind kind, const Protobuf& request, Completion<Body> done);
  void watch_deadline(Duration deadline);
  void expire_calls();
  void take_reply(const wire::Envelope& reply);
  void finish(std::uint64_t call, Result<Body> outcome);

  /// The parts of a guard: before the loop catches up, whether it must, and afterwards.
  Result<> check_sender(Guard guard, const wire::Envelope& request) const;
  Result<> check_fit_to_serve(Guard guard) const;
  bool must_catch_up(Guard guard, std::uint64_t epoch) const;
  Result<> check_fence(Guard guard, std::uint64_t epoch) const;

  void send_reply(EnvelopePtr request, LinkId link, Result<const Protobuf*> outcome);
  /// Of `envelope`, once it names its sender. Valid until the next call.
  BytesView seal(wire::Envelope& envelope);
  void recycle(EnvelopePtr envelope);

  Host& host_;
  Runtime& runtime_;
  const ViewPtr& view_;
  Sender self_;
  const Lineage& lineage_;
  std::array<std::unique_ptr<Service>, wire::Kind_ARRAYSIZE> services_;
  ServedCalls served_;

  const Budget& in_service_;
  Budget::Claim claim_;
  std::size_t bytes_in_service_ = 0;

  std::uint64_t last_call_;
  boost::unordered_flat_map<std::uint64_t, Call> calls_;
  /// One timer serves them all. It is due no later than any of their deadlines, give or take a few
  /// milliseconds.
  std::optional<Runtime::TimerId> expiry_;

  // These are used again, which spares allocating each of their strings.
  wire::Envelope request_;
  wire::Envelope reply_;
  Bytes sealed_;
  std::vector<EnvelopePtr> spare_envelopes_;
};

template <typename Request, typename Handler>
class Messenger::TypedService final : public Service {
 public:
  TypedService(Messenger& owner, Guard chosen, Handler handler)
      : Service(chosen), owner_(owner), handler_(std::move(handler)) {}

  Async<> answer(EnvelopePtr envelope, LinkId link) override {
    Result<> admitted = owner_.check_sender(guard, *envelope);
    const InService counted(owner_, envelope->body().size());
    if (admitted && owner_.must_catch_up(guard, envelope->epoch()))
      admitted = co_await owner_.catch_up(*envelope).attempt();
    if (admitted) admitted = owner_.check_fence(guard, envelope->epoch());
    const Pooled<Reusable<Request>> request = Pool<Reusable<Request>>::take();
    if (admitted) admitted = parse_into(request->message, envelope->body());

    if (!admitted) {
      owner_.send_reply(std::move(envelope), link, Failure(std::move(admitted).error()));
      co_return {};
    }
    const Result<Reply> reply = co_await handle(std::move(request->message), envelope->epoch()).attempt();
    owner_.send_reply(std::move(envelope), link,
                      reply ? Result<const Protobuf*>(&*reply) : Failure(reply.error()));
    co_return {};
  }

  void answer_own(std::uint64_t call, std::uint64_t epoch, const Protobuf& request) override {
    SIBILA_CHECK(typeid(request) == typeid(Request));
    // The caller may end before the handler does.
    Pooled<Reusable<Request>> copy = Pool<Reusable<Request>>::take();
    copy->message.MergeFrom(static_cast<const Request&>(request));
    owner_.runtime_.spawn(guard_own(std::move(copy), epoch), [&owner = owner_, call](Result<Reply> reply) {
      if (!reply) return owner.finish(call, Failure(std::move(reply).error()));
      owner.finish(call, Body{.own = &*reply});
    });
  }

 private:
  static constexpr bool kTakesEpoch = std::invocable<Handler, Request, std::uint64_t>;
  using Work = std::conditional_t<kTakesEpoch, std::invoke_result<Handler, Request, std::uint64_t>,
                                  std::invoke_result<Handler, Request>>::type;
  using Reply = Work::Value;

  Work handle(Request&& request, std::uint64_t epoch) {
    if constexpr (kTakesEpoch) {
      return handler_(std::move(request), epoch);
    } else {
      return handler_(std::move(request));
    }
  }

  /// A loop is never behind an epoch by which it has placed a request.
  Work guard_own(Pooled<Reusable<Request>> request, std::uint64_t epoch) {
    co_await owner_.check_fit_to_serve(guard);
    co_await owner_.check_fence(guard, epoch);
    const InService counted(owner_, request->message.ByteSizeLong());
    co_return co_await handle(std::move(request->message), epoch).attempt();
  }

  Messenger& owner_;
  Handler handler_;
};

}  // namespace sibila::cluster
