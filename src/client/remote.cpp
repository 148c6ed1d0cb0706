#include "client/remote.h"

#include "base/text.h"
#include "base/wait.h"
#include "client/cluster.h"

namespace sibila::client {
namespace {

using session::Access;

constexpr std::chrono::milliseconds kAgreementPoll{50};

std::optional<ring::Token> routing_token(const Statement& statement) {
  if (!Access::writes(statement).empty()) return routing_token(Access::writes(statement).front());
  const session::Preparation* preparation = Access::preparation(statement);
  if (preparation == nullptr) return std::nullopt;
  const std::vector<protocol::BoundValue> values = Access::values(statement);
  const auto described = preparation->described.load();
  std::vector<BytesView> key;
  for (const std::uint16_t marker : described->partition_key_markers) {
    if (marker < values.size()) key.push_back(values[marker].bytes);
  }
  return key.empty() ? std::nullopt : std::optional(ring::token_of(ring::compose_partition_key(key)));
}

bool is_idempotent(const session::Exchange& exchange) {
  const session::Preparation* preparation = Access::preparation(exchange.statement);
  const std::string& text = preparation != nullptr ? preparation->text : Access::text(exchange.statement);
  return exchange.prepares || exchange.statement.options.idempotent ||
         equals_ignoring_case(trim(text).substr(0, 6), "select");
}

bool may_try_elsewhere(const session::Exchange& exchange, ErrorCode code) {
  switch (code) {
    case ErrorCode::kUnavailable:
    case ErrorCode::kBootstrapping: return true;  // The node did not start on it.
    case ErrorCode::kConnection:
    case ErrorCode::kOverloaded:
    case ErrorCode::kReadTimeout:
    case ErrorCode::kWriteTimeout: return is_idempotent(exchange);
    default: return false;
  }
}

/// One exchange, through all of its tries. It owns itself until it has answered.
class Attempt : public std::enable_shared_from_this<Attempt> {
 public:
  Attempt(net::EventLoop& loop, Cluster& cluster, const session::Exchange& exchange,
          Completion<protocol::Reply> done)
      : loop_(loop),
        cluster_(cluster),
        exchange_(exchange),
        deadline_(std::chrono::steady_clock::now() + *exchange.statement.options.timeout),
        done_(std::move(done)) {}

  void try_next_node(const Error* last_error) {
    const auto token = cluster_.has_one_node() ? std::nullopt : routing_token(exchange_.statement);
    if (connection_) tried_.push_back(std::move(connection_));
    connection_ = cluster_.choose(token, tried_);
    if (!connection_) return done_(Failure(last_error != nullptr ? *last_error : cluster_.last_error()));
    send();
  }

 private:
  void send() {
    connection_->send(exchange_, deadline_, [self = shared_from_this()](Result<protocol::Reply> reply) {
      self->on_reply(std::move(reply));
    });
  }

  void on_reply(Result<protocol::Reply> reply) {
    if (reply && std::holds_alternative<protocol::SchemaChange>(reply->result))
      return await_agreement(*std::move(reply));
    if (reply) return done_(std::move(reply));
    const session::Preparation* lost = session::unprepared_statement(exchange_, reply.error());
    // Once Cassandra's cache is full, it keeps a new statement only after that has been asked for often
    // enough.
    if (lost != nullptr && std::chrono::steady_clock::now() < deadline_) return prepare_again(*lost);
    if (may_try_elsewhere(exchange_, reply.error().code)) return try_next_node(&reply.error());
    done_(std::move(reply));
  }

  void prepare_again(const session::Preparation& lost) {
    preparing_ = std::make_unique<session::Exchange>(Statement(lost.text), true, lost.keyspace);
    connection_->send(*preparing_, deadline_,
                      [self = shared_from_this(), &lost](Result<protocol::Reply> reply) {
                        if (!reply && reply.error().code == ErrorCode::kConnection)
                          return self->try_next_node(&reply.error());
                        if (!reply) return self->done_(std::move(reply));
                        if (const auto* described = std::get_if<protocol::Prepared>(&reply->result)) {
                          lost.described.store(std::make_shared<const protocol::Prepared>(*described));
                        }
                        self->send();
                      });
  }

  /// The change has been made, so it is reported as made even if the nodes do not agree in time.
  void await_agreement(protocol::Reply reply) {
    if (cluster_.has_one_node()) return done_(std::move(reply));
    survey(
        connection_, deadline_,
        [self = shared_from_this(), made = std::move(reply)](Result<std::vector<Member>> members) mutable {
          const bool too_late = std::chrono::steady_clock::now() + kAgreementPoll >= self->deadline_;
          if (!members || too_late || self->cluster_.agree_on_schema(*members))
            return self->done_(std::move(made));
          self->poll_.emplace(self->loop_).start(kAgreementPoll, [self, again = std::move(made)]() mutable {
            self->await_agreement(std::move(again));
          });
        });
  }

  net::EventLoop& loop_;
  Cluster& cluster_;
  const session::Exchange& exchange_;
  Deadline deadline_;
  Completion<protocol::Reply> done_;
  std::shared_ptr<Connection> connection_;
  std::vector<std::shared_ptr<Connection>> tried_;
  std::unique_ptr<session::Exchange> preparing_;
  std::optional<net::Timer> poll_;
};

class RemoteTransport final : public session::Transport {
 public:
  RemoteTransport(std::unique_ptr<net::EventLoop> loop, Route route)
      : loop_(std::move(loop)), cluster_(std::in_place, *loop_, std::move(route)) {}

  ~RemoteTransport() override {
    loop_->run_and_wait([this] {
      cluster_->stop();
      cluster_.reset();
    });
  }

  Result<> start() {
    return wait_for([this](Completion<> done) {
      loop_->post([this, started = std::move(done)]() mutable { cluster_->start(std::move(started)); });
    });
  }

  void run(const session::Exchange& exchange, Completion<protocol::Reply> done) override {
    auto attempt = std::make_shared<Attempt>(*loop_, *cluster_, exchange, std::move(done));
    if (loop_->is_current()) return attempt->try_next_node(nullptr);
    loop_->post([posted = std::move(attempt)] { posted->try_next_node(nullptr); });
  }

 private:
  std::unique_ptr<net::EventLoop> loop_;
  std::optional<Cluster> cluster_;
};

}  // namespace

Result<std::unique_ptr<session::Transport>> remote_transport(Route route) {
  auto transport =
      std::make_unique<RemoteTransport>(TRY(net::EventLoop::start("sibila-client")), std::move(route));
  TRY(transport->start());
  return transport;
}

}  // namespace sibila::client
