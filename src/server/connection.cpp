#include "server/connection.h"

#include <utility>

#include "base/log.h"
#include "base/overloaded.h"
#include "base/text.h"
#include "protocol/result_buffer.h"
#include "protocol/result_codes.h"
#include "types/value.h"

namespace sibila::server {
namespace {

constexpr std::size_t kMaxRequestBeforeLogin = std::size_t{16} << 10;

/// So many bytes do not wait for the end of the turn, by when they would have left the processor's cache.
constexpr std::size_t kRepliesWorthASend = std::size_t{128} << 10;

constexpr std::chrono::seconds kCloseWait{2};

constexpr std::size_t kMostOptionsKept = 12;
constexpr std::size_t kLongestOptionKept = 200;

/// The memory of the last EXECUTE's list of values, for the next.
thread_local std::vector<protocol::BoundValue> spare_values;

/// About what a request takes while it runs: text becomes a tree, and values are copied.
std::size_t weight_of(const protocol::Frame& frame) {
  return 4096 + frame.body.size() * (frame.header.opcode == protocol::Opcode::kExecute ? 2 : 6);
}

std::size_t size_of(const Result<protocol::Reply>& reply) {
  const auto* rows = reply ? std::get_if<protocol::Rows>(&reply->result) : nullptr;
  return rows != nullptr ? rows->data.size() : 0;
}

Result<protocol::Compression> chosen_compression(const protocol::Startup& startup, int version) {
  const auto chosen = startup.options.find("COMPRESSION");
  if (chosen == startup.options.end()) return protocol::Compression::kNone;
  if (equals_ignoring_case(chosen->second, "lz4")) return protocol::Compression::kLz4;
  if (!equals_ignoring_case(chosen->second, "snappy"))
    return fail(ErrorCode::kProtocol, "Unknown compression algorithm: this server has lz4 and snappy");
  if (version >= 5) return fail(ErrorCode::kProtocol, "Snappy compression is not supported in protocol V5");
  return protocol::Compression::kSnappy;
}

}  // namespace

Connection::Connection(net::EventLoop& loop, Arrival arrival, Reception& reception,
                       std::function<void(Connection&)> on_end)
    : loop_(loop),
      kind_(arrival.kind),
      stream_(std::move(arrival.stream)),
      node_(*reception.node),
      reception_(reception),
      on_end_(std::move(on_end)),
      close_deadline_(loop),
      allowance_(
          loop, node_.budget(), *reception.lobby,
          {[this] { evict(); }, [this] { settle(); },
           [this] { return bytes_moved_ - static_cast<std::int64_t>(stream_ ? stream_->unsent() : 0); }}),
      client_{.address = net::parse_address(stream_->peer().host).value_or("")},
      port_(stream_->peer().port) {}

void Connection::start() {
  if (!reception_.security.is_open()) {
    reader_.set_max_body_size(kMaxRequestBeforeLogin);
    close_deadline_.start(kTimeToEnter, [this] { on_closed({}); });
  }
  stream_->start(*this);
  stream_->resume_reading();
}

void Connection::let_in() {
  is_let_in_ = true;
  reader_.set_max_body_size(std::min(protocol::kMaxRequestSize, node_.memory().largest_message()));
  if (!closing_) close_deadline_.cancel();
}

std::size_t Connection::on_received(BytesView bytes) {
  if (!reception_.admits_clients) drain();
  BytesView rest = bytes;
  while (!closing_ && !allowance_.is_full()) {
    const Result<std::optional<protocol::Frame>> frame = reader_.next(rest);
    if (!frame) refuse_and_close(frame.error());
    if (!frame || !*frame) break;
    handle(**frame);
    allowance_.note_unsent(writer_.size() + stream_->unsent());
  }
  allowance_.expect(closing_ ? 0 : reader_.awaited());
  allowance_.note_unread(closing_ ? 0 : rest.size() + reader_.buffered());
  bytes_moved_ += std::ssize(bytes) - static_cast<std::int64_t>(std::exchange(left_unread_, rest.size()));
  stream_->limit_reads(allowance_.read_limit());
  paused_ = allowance_.is_full();
  if (paused_) stream_->pause_reading();
  plan_flush();
  return closing_ ? bytes.size() : bytes.size() - rest.size();
}

void Connection::handle(const protocol::Frame& frame) {
  const protocol::Header& header = frame.header;
  const protocol::Addressee to{header.version, header.stream};
  ++requests_;
  if (kind_ == Arrival::Kind::kClientWithoutTls)
    return refuse_and_close({ErrorCode::kProtocol, "This server takes only connections that use TLS"});
  if (started_ && header.version != client_.protocol_version) {
    return refuse_and_close(
        fail(ErrorCode::kProtocol,
             "Invalid message version. Got {} but previous messages on this connection had version {}",
             header.version, client_.protocol_version)
            .error());
  }
  const auto dispatch = [&]() -> Result<> {
    if (!allowance_.admits(frame.body.size()))
      return fail(ErrorCode::kOverloaded, "Requests and results have taken all of their memory: try again");
    Result<protocol::Request> request = protocol::decode_request(frame, std::move(spare_values));
    if (!request) return Failure(std::move(request).error());
    if (!started_ && header.opcode != protocol::Opcode::kStartup &&
        header.opcode != protocol::Opcode::kOptions) {
      return fail(ErrorCode::kProtocol, "Unexpected message (opcode {}), expecting STARTUP or OPTIONS",
                  static_cast<int>(header.opcode));
    }
    if (started_ && !is_let_in_ && header.opcode != protocol::Opcode::kAuthResponse &&
        header.opcode != protocol::Opcode::kOptions) {
      return fail(ErrorCode::kProtocol, "Unexpected message (opcode {}), expecting SASL_RESPONSE",
                  static_cast<int>(header.opcode));
    }
    return std::visit(
        Overloaded{
            [&](const protocol::Startup& startup) { return start_up(startup, to); },
            [&](const protocol::AskOptions&) { return protocol::encode_supported(writer_, to), Result<>(); },
            [&](const protocol::Register& wanted) { return subscribe(wanted, to); },
            [&](const protocol::AuthResponse& response) { return log_in(response, to); },
            [&](protocol::Execute& execute) {
              run(execute, frame);
              spare_values = std::move(execute.options.values);
              return Result<>();
            },
            [&](const auto& statement) { return run(statement, frame), Result<>(); },
        },
        *request);
  };
  if (const Result<> handled = dispatch(); !handled) protocol::encode_error(writer_, to, handled.error());
}

Result<> Connection::start_up(const protocol::Startup& startup, protocol::Addressee to) {
  if (started_)
    return fail(ErrorCode::kProtocol, "Unexpected message STARTUP, the connection is already initialized");
  const auto version = startup.options.find("CQL_VERSION");
  if (version == startup.options.end())
    return fail(ErrorCode::kProtocol, "Missing value CQL_VERSION in STARTUP message");
  if (parse_integer<int>(version->second.substr(0, version->second.find('.'))).value_or(0) < 3) {
    return fail(ErrorCode::kProtocol,
                "This CQL version is not supported by the binary protocol (supported version are >= 3.0.0)");
  }
  const protocol::Framing framing{.segments = to.version >= 5,
                                  .compression = TRY(chosen_compression(startup, to.version))};
  for (const auto& [name, value] : startup.options) {
    if (options_.size() < kMostOptionsKept && name.size() + value.size() <= kLongestOptionKept &&
        types::is_utf8(name) && types::is_utf8(value))
      options_.emplace(name, value);
  }
  started_ = true;
  client_.protocol_version = to.version;
  if (reception_.security.wants_password()) {
    protocol::encode_authenticate(writer_, to, Authenticator::kClassName);
  } else {
    let_in();
    protocol::encode_ready(writer_, to);
  }
  writer_.set_framing(reader_.framing = framing);
  return {};
}

Result<> Connection::log_in(const protocol::AuthResponse& response, protocol::Addressee to) {
  if (is_let_in_ || allowance_.in_flight() > 0)
    return fail(ErrorCode::kProtocol, "Unexpected message AUTH_RESPONSE: no password was asked for");
  allowance_.begin_request(0);
  reception_.authenticator->log_in(loop_, response.token, client_.address,
                                   [this, to](Result<query::Identity> identity) {
                                     allowance_.end_request(0);
                                     if (identity) {
                                       client_.identity = *std::move(identity);
                                       let_in();
                                       protocol::encode_auth_success(writer_, to);
                                     } else {
                                       protocol::encode_error(writer_, to, identity.error());
                                     }
                                     plan_flush();
                                   });
  return {};
}

Result<> Connection::subscribe(const protocol::Register& wanted, protocol::Addressee to) {
  for (const std::string& name : wanted.events) {
    const std::string event = to_upper(name);
    if (event != protocol::kSchemaEvent && event != protocol::kStatusEvent &&
        event != protocol::kTopologyEvent) {
      return fail(ErrorCode::kProtocol, "Invalid value for an event type: expected {}, {} or {}",
                  protocol::kSchemaEvent, protocol::kStatusEvent, protocol::kTopologyEvent);
    }
    wanted_events_.insert(event);
  }
  protocol::encode_ready(writer_, to);
  return {};
}

template <typename Statement>
void Connection::run(const Statement& statement, const protocol::Frame& frame) {
  Pooled<Pending> pending = Pool<Pending>::take();
  pending->to = {frame.header.version, frame.header.stream};
  pending->weight = std::min(weight_of(frame), node_.memory().traffic());
  if constexpr (std::same_as<Statement, protocol::Execute>) {
    pending->known.skip = statement.options.skip_metadata;
    pending->known.id = statement.result_metadata_id;
    pending->known.from_execute = true;
  }
  allowance_.begin_request(pending->weight);
  const bool traced = (frame.header.flags & protocol::frame_flag::kTracing) != 0;
  // It is not ended while a request is in flight.
  node_.engine().run(client_, statement, traced,
                     [this, request = std::move(pending)](Result<protocol::Reply>&& reply) mutable {
                       if (loop_.is_current()) return answer(*request, reply);
                       hand_to_loop(std::move(request), std::move(reply));
                     });
}

void Connection::Pending::clear() {
  known.skip = known.from_execute = false;
  clear_keeping(known.id, 64);
}

void Connection::hand_to_loop(Pooled<Pending> request, Result<protocol::Reply> reply) {
  Budget::Claim claim(&node_.budget());
  claim.resize(size_of(reply));
  {
    const std::lock_guard lock(finished_mutex_);
    finished_.push_back({std::move(request), std::move(reply), std::move(claim)});
    if (finished_.size() > 1) return;
  }
  // One sync ends many requests, whose replies should wake the loop once and leave together.
  Turn::defer([this] { loop_.post([this] { answer_finished(); }); });
}

void Connection::answer_finished() {
  std::unique_lock lock(finished_mutex_);
  std::vector<Finished> finished = std::exchange(finished_, {});
  lock.unlock();
  for (Finished& one : finished) answer(*one.request, one.reply);
}

void Connection::answer(const Pending& request, Result<protocol::Reply>& reply) {
  allowance_.end_request(request.weight);
  if (!reply) {
    protocol::encode_error(writer_, request.to, reply.error());
  } else if (stream_) {
    if (const auto* set = std::get_if<protocol::KeyspaceSet>(&reply->result))
      client_.keyspace = set->keyspace;
    protocol::encode_reply(writer_, request.to, *reply, request.known);
    if (auto* rows = std::get_if<protocol::Rows>(&reply->result))
      protocol::give_back_result_buffer(std::move(rows->data));
    if (writer_.size() >= kRepliesWorthASend) send_replies();
    allowance_.note_unsent(writer_.size() + stream_->unsent());
  }
  plan_flush();
}

node::ClientInfo Connection::describe() const {
  return {.client = client_,
          .port = port_,
          .stage = is_let_in_ ? "ready"
                   : started_ ? "authenticating"
                              : "established",
          .options = options_,
          .requests = requests_,
          .has_tls = reception_.security.client_tls && kind_ != Arrival::Kind::kClientWithoutTls};
}

void Connection::announce(const protocol::Notice& event) {
  if (!wanted_events_.contains(protocol::name_of(event)) || closing_) return;
  protocol::encode_event(writer_, client_.protocol_version, event);
  plan_flush();
}

void Connection::refuse_and_close(const Error& error) {
  const protocol::Header& header = reader_.header();
  const int version =
      header.version < 1 || header.version > protocol::kMaxVersion ? protocol::kMaxVersion : header.version;
  protocol::encode_error(writer_, {started_ ? client_.protocol_version : version, header.stream}, error);
  refused_ = true;
  drain();
}

void Connection::drain() {
  if (std::exchange(closing_, true)) return;
  close_deadline_.start(kCloseWait, [this] { on_closed({}); });
  plan_flush();
}

void Connection::on_closed(const Error& /*reason*/) {
  closing_ = true;
  close_deadline_.cancel();
  stream_.reset();
  plan_flush();
}

void Connection::evict() {
  if (!stream_) return;
  log::warning("Closing a connection from {}: it is slow, and holds memory that others need",
               stream_->peer().host);
  on_closed({});
}

void Connection::send_replies() {
  if (stream_ && writer_.size() > 0) {
    const BytesView replies = writer_.seal();
    bytes_moved_ += std::ssize(replies);
    stream_->send(replies);
  }
  writer_.clear();
}

void Connection::plan_flush() {
  if (std::exchange(flush_planned_, true)) return;
  Turn::defer([self = shared_from_this()] {
    self->flush_planned_ = false;
    self->send_replies();
    self->settle();
  });
}

void Connection::settle() {
  allowance_.note_unsent(stream_ ? writer_.size() + stream_->unsent() : 0);
  if (!closing_) allowance_.check_hoarding();
  if (!closing_) {
    if (paused_ && !allowance_.is_full()) stream_->resume_reading();
    return;
  }
  if (allowance_.in_flight() > 0 || flush_planned_) return;
  if (stream_ && refused_) return stream_->finish();
  if (stream_ && stream_->unsent() > 0) return;
  close_deadline_.cancel();
  stream_.reset();
  if (on_end_) std::exchange(on_end_, nullptr)(*this);
}

}  // namespace sibila::server
