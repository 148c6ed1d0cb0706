#include "client/connection.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "protocol/result_codes.h"

namespace sibila::client {
namespace {

using Steady = std::chrono::steady_clock;

constexpr std::size_t kMaxStreams = 32'000;
constexpr int kOldestVersion = 4;
constexpr std::chrono::seconds kHeartbeat{30};
constexpr std::chrono::milliseconds kBusyTick{20};

std::size_t request_size(const Statement& statement) {
  std::size_t size = session::Access::text(statement).size() + session::Access::values_size(statement) + 32;
  for (const Statement& write : session::Access::writes(statement)) size += request_size(write);
  return size;
}

}  // namespace

Connection::Connection(net::EventLoop& loop, const Route& route, Address address, Listener listener)
    : loop_(loop),
      route_(route),
      address_(std::move(address)),
      listener_(std::move(listener)),
      timer_(loop) {}

std::shared_ptr<Connection> Connection::open(net::EventLoop& loop, const Route& route, Address address,
                                             Listener listener) {
  auto connection = std::make_shared<Connection>(loop, route, std::move(address), std::move(listener));
  connection->dial();
  return connection;
}

void Connection::dial() {
  net::ConnectOptions options = route_.connect;
  if (!address_.server_name.empty()) options.tls->server_name = address_.server_name;
  net::connect(loop_, address_.endpoint, options,
               [weak = weak_from_this()](Result<std::unique_ptr<net::Stream>> stream) {
                 const std::shared_ptr<Connection> self = weak.lock();
                 if (!self || self->closed_) return;
                 if (!stream) return self->close(stream.error());
                 self->stream_ = *std::move(stream);
                 self->stream_->start(*self);
                 self->start_up();
               });
}

void Connection::start_up() {
  ask(protocol::Startup{{{"CQL_VERSION", "3.0.0"}, {"DRIVER_NAME", "Sibila"}}},
      [this](Result<protocol::Reply> reply) {
        if (!reply) return on_handshake_error(reply.error());
        writer_.set_framing(reader_.framing = {.segments = version_ >= 5});
        log_in();
      });
}

void Connection::log_in() {
  const auto then = [this](auto next) {
    return [this, next](Result<protocol::Reply> reply) { reply ? next() : close(reply.error()); };
  };
  if (!std::exchange(wants_password_, false)) {
    const protocol::Register events{
        {std::string(protocol::kTopologyEvent), std::string(protocol::kStatusEvent)}};
    return ask(events, then([this] {
                 ready_ = true;
                 listener_.on_ready();
               }));
  }
  if (route_.username.empty()) {
    return close({ErrorCode::kBadCredentials,
                  net::to_string(address_.endpoint) + " asks for a user name and a password"});
  }
  const Bytes plain = '\0' + route_.username + '\0' + route_.password;
  ask(protocol::AuthResponse{plain}, then([this] { log_in(); }));
}

void Connection::on_handshake_error(const Error& error) {
  if (closed_ || error.code != ErrorCode::kProtocol || version_ == kOldestVersion) return close(error);
  --version_;
  stream_.reset();
  dial();
}

void Connection::close(const Error& reason) {
  if (std::exchange(closed_, true)) return;
  const auto self = shared_from_this();
  const bool had_stream = stream_ != nullptr;
  ready_ = false;
  stream_.reset();
  timer_.cancel();
  Error named = reason;
  if (had_stream && reason.code != ErrorCode::kBadCredentials) {
    named = fail(ErrorCode::kConnection, "The connection to {} failed: {}", net::to_string(address_.endpoint),
                 reason.message)
                .error();
  }
  std::ranges::move(std::exchange(waiting_, {}), std::back_inserter(calls_));
  for (Call& call : std::exchange(calls_, {})) {
    if (call.done) call.done(Failure(named));
  }
  listener_.on_lost(named);
}

void Connection::send(const session::Exchange& exchange, Deadline deadline,
                      Completion<protocol::Reply> done) {
  // A server ends the connection over a frame that is too large, and other requests would fail with it.
  if (request_size(exchange.statement) > protocol::kMaxRequestSize) {
    return loop_.post([refuse = std::move(done)]() mutable {
      refuse(invalid("Request is too big: a statement may have at most {} MiB",
                     protocol::kMaxRequestSize >> 20));
    });
  }
  waiting_.push_back({&exchange, deadline, std::move(done)});
  send_waiting();
}

void Connection::send_waiting() {
  while (!waiting_.empty() && !switching_keyspace_ && calls_.size() - free_streams_.size() < kMaxStreams) {
    const session::Exchange& exchange = *waiting_.front().exchange;
    if (!exchange.keyspace.empty() && exchange.keyspace != keyspace_ && !waiting_.front().lacks_keyspace) {
      // Requests in flight still count on the keyspace that they were sent under.
      if (std::ranges::none_of(calls_, [](const Call& call) { return call.done && call.exchange; }))
        switch_keyspace(exchange.keyspace);
      return;
    }
    Call call = std::move(waiting_.front());
    waiting_.pop_front();
    session::Descriptions held;
    protocol::Request request = session::to_request(exchange, held);
    if (auto* execute = std::get_if<protocol::Execute>(&request); execute != nullptr && version_ >= 5) {
      call.described = held.front();
      execute->options.skip_metadata = !call.described->columns->specs.empty();
    }
    write(request, std::move(call));
  }
}

void Connection::switch_keyspace(const std::string& keyspace) {
  switching_keyspace_ = true;
  const std::string use = "USE " + quote(keyspace, '"');
  ask(protocol::Query{use}, [this](Result<protocol::Reply> reply) {
    switching_keyspace_ = false;
    if (reply || waiting_.empty()) return;
    // The keyspace has been dropped. Statements that name their own still work, but the others must not run
    // in the one that this connection was in.
    if (!keyspace_.empty()) return close({ErrorCode::kConnection, reply.error().message});
    waiting_.front().lacks_keyspace = true;
  });
}

void Connection::ask(const protocol::Request& request, Completion<protocol::Reply> done) {
  write(request, {nullptr, Steady::now() + route_.connect.timeout, std::move(done)});
}

void Connection::write(const protocol::Request& request, Call call) {
  if (calls_.size() == free_streams_.size()) timer_.start(kBusyTick, [this] { tick(); });
  if (free_streams_.empty()) {
    free_streams_.push_back(static_cast<std::int16_t>(calls_.size()));
    calls_.emplace_back();
  }
  const std::int16_t stream = free_streams_.back();
  free_streams_.pop_back();
  const bool is_traced = call.exchange != nullptr && call.exchange->statement.options.traced;
  calls_[stream] = std::move(call);
  protocol::encode_request(writer_, version_, stream, request, is_traced);
  if (std::exchange(flush_planned_, true)) return;
  Turn::defer([self = shared_from_this()] {
    self->flush_planned_ = false;
    if (self->stream_) self->stream_->send(self->writer_.seal());
    self->writer_.clear();
  });
}

std::size_t Connection::on_received(BytesView bytes) {
  const auto self = shared_from_this();
  last_heard_ = Steady::now();
  BytesView rest = bytes;
  while (stream_) {
    const Result<std::optional<protocol::Frame>> frame = reader_.next(rest);
    if (frame && !*frame) break;
    if (const Result<> handled = frame ? on_frame(**frame) : Failure(frame.error()); !handled)
      close(handled.error());
  }
  send_waiting();
  return bytes.size() - rest.size();
}

Result<> Connection::on_frame(const protocol::Frame& frame) {
  const std::int16_t stream = frame.header.stream;
  if (frame.header.opcode == protocol::Opcode::kEvent) return listener_.on_cluster_change(), Result<>();
  if (stream < 0 || std::cmp_greater_equal(stream, calls_.size()) || calls_[stream].deadline == Deadline()) {
    return fail(ErrorCode::kProtocol, "the server answered a request that was not sent");
  }
  const auto described = calls_[stream].described;
  protocol::Response response =
      TRY(protocol::decode_response(frame, described ? described->columns : nullptr));
  Call call = std::exchange(calls_[stream], {});
  free_streams_.push_back(stream);
  wants_password_ = wants_password_ || std::holds_alternative<protocol::Authenticate>(response);
  auto* reply = std::get_if<protocol::Reply>(&response);
  if (const auto* set = reply != nullptr ? std::get_if<protocol::KeyspaceSet>(&reply->result) : nullptr)
    keyspace_ = set->keyspace;
  if (!call.done) return {};
  const auto* rows = reply != nullptr ? std::get_if<protocol::Rows>(&reply->result) : nullptr;
  if (rows != nullptr && described && rows->columns != described->columns && !rows->columns->id.empty()) {
    auto renewed = std::make_shared<protocol::Prepared>(*described);
    renewed->columns = rows->columns;
    session::Access::preparation(call.exchange->statement)->described.store(renewed);
  }
  if (auto* error = std::get_if<Error>(&response)) {
    call.done(Failure(std::move(*error)));
  } else {
    call.done(reply != nullptr ? std::move(*reply) : protocol::Reply());
  }
  return {};
}

void Connection::tick() {
  const auto self = shared_from_this();
  const Deadline now = Steady::now();
  std::vector<Completion<protocol::Reply>> late;
  for (Call& call : calls_) {
    if (!call.done || call.deadline > now) continue;
    if (call.exchange == nullptr) return close({ErrorCode::kConnection, "timed out"});
    late.push_back(std::exchange(call.done, nullptr));
  }
  for (Call& call : waiting_) {
    if (call.deadline <= now) late.push_back(std::exchange(call.done, nullptr));
  }
  std::erase_if(waiting_, [](const Call& call) { return !call.done; });
  // Silence may mean a slow statement or a dead peer, and a heartbeat tells which.
  if (ready_ && !pinging_ && (!late.empty() || now - last_heard_ >= kHeartbeat)) {
    pinging_ = true;
    ask(protocol::AskOptions(), [this](const Result<protocol::Reply>&) { pinging_ = false; });
  }
  timer_.start(calls_.size() == free_streams_.size() ? std::chrono::milliseconds(kHeartbeat) : kBusyTick,
               [this] { tick(); });
  for (Completion<protocol::Reply>& done : late) {
    done(fail(ErrorCode::kTimeout, "{} did not answer in time", net::to_string(address_.endpoint)));
  }
  send_waiting();
}

}  // namespace sibila::client
