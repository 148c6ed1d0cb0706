#include "http/connection.h"

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>

#include "base/text.h"
#include "http/repair.h"

namespace pulso::http {
namespace {

namespace beast = boost::beast;
using namespace std::chrono_literals;
using Steady = std::chrono::steady_clock;
using Parser = beast::http::request_parser<beast::http::string_body>;

constexpr std::size_t kLargestHead = 16 << 10;
/// Bodies above this size share the two budgets. Past the first one is refused; for the second it waits.
constexpr std::size_t kSmallBody = 4 << 10;
constexpr std::size_t kReceivedBudget = 6 * kLargestBody;
constexpr std::size_t kHandledBudget = kLargestBody;
constexpr const char* kTooBusy = "Pulso is too busy; try again";
constexpr auto kPatience = 30s;
constexpr auto kVersionWait = 500ms;
constexpr auto kLongestQueue = 15s;
constexpr auto kOutcome = asio::as_tuple(asio::use_awaitable);

Request to_request(Parser::value_type message) {
  const std::string_view target(message.target().data(), message.target().size());
  const std::string_view path = target.substr(0, target.find('?'));
  Request request{message.method_string(), std::string(path),
                  parse_form(target.substr(std::min(target.size(), path.size() + 1)))};
  for (const auto& header : message) request.headers.pairs.emplace_back(header.name_string(), header.value());
  request.body = std::move(message.body());
  return request;
}

asio::awaitable<Response> call_handler(Handler* handler, const Request* request, Steady::time_point queued) {
  if (Steady::now() - queued > kLongestQueue) co_return handler->refusal(503, kTooBusy);
  co_return handler->handle(*request);
}

asio::awaitable<sibila::Result<std::string>> make_next_part(Response* response) {
  co_return response->next_part();
}

beast::http::response<beast::http::string_body> head_of(const Response& response, bool keep_alive) {
  beast::http::response<beast::http::string_body> message;
  message.result(static_cast<unsigned>(response.status));
  message.set(beast::http::field::content_type, response.content_type);
  for (const auto& [name, value] : response.headers.pairs) message.set(name, value);
  message.keep_alive(keep_alive);
  return message;
}

class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(asio::ip::tcp::socket socket, std::shared_ptr<Shared> shared)
      : socket_(std::move(socket)), deadline_(socket_.get_executor()), shared_(std::move(shared)) {
    ++shared_->connections;
  }
  ~Connection() {
    --shared_->connections;
    shared_->received_bytes -= received_share_;
  }

  /// False when the connection is over.
  asio::awaitable<bool> exchange() {
    const std::optional<std::string> head = co_await read_head();
    if (!head) {
      if (received_.size() >= kLargestHead) co_await turn_away(431, "The request's headers are over 16 KiB");
      co_return false;
    }
    Parser parser;
    parser.header_limit(4 * kLargestHead);
    parser.body_limit(kLargestBody);
    beast::error_code error;
    parser.put(asio::buffer(*head), error);
    if (!error && !parser.is_done()) error = co_await read_body(parser);
    if (error == beast::http::error::body_limit) {
      co_await turn_away(413, "The request's body is over 8 MiB: send it in parts");
    } else if (error == asio::error::no_buffer_space) {
      co_await turn_away(503, kTooBusy);
    } else if (error) {
      co_await turn_away(400, "The request is not whole HTTP: " + error.message());
    }
    if (error) co_return false;

    const bool keep_alive = parser.get().keep_alive();
    const bool is_head = parser.get().method() == beast::http::verb::head;
    const bool takes_chunks = parser.get().version() >= 11;
    Response response = co_await answer(to_request(parser.release()));
    shared_->received_bytes -= std::exchange(received_share_, 0);
    if (response.next_part) {
      co_await send_in_parts(std::move(response), takes_chunks, is_head);
      co_return false;
    }
    co_return co_await send(std::move(response), keep_alive, is_head) && keep_alive;
  }

 private:
  asio::awaitable<Response> answer(Request request) {
    Handler& handler = shared_->handler;
    const Lane lane = handler.lane_of(request);
    if (lane == Lane::kAtOnce) co_return handler.handle(request);
    const Steady::time_point queued = Steady::now();
    while (shared_->handled_bytes + received_share_ > kHandledBudget) {
      if (Steady::now() - queued > kLongestQueue) co_return handler.refusal(503, kTooBusy);
      deadline_.expires_after(5ms);
      co_await deadline_.async_wait(kOutcome);
    }
    shared_->handled_bytes += received_share_;
    auto [thrown, response] =
        co_await asio::co_spawn(lane == Lane::kWrite ? shared_->writers : shared_->readers,
                                call_handler(&handler, &request, queued), kOutcome);
    shared_->handled_bytes -= received_share_;
    if (thrown) co_return handler.refusal(500, "Pulso failed on this request");
    co_return std::move(response);
  }

  /// Whatever the socket is waiting for then fails.
  void expire_at(Steady::time_point time) {
    deadline_.expires_at(time);
    deadline_.async_wait([weak = weak_from_this()](beast::error_code cancelled) {
      if (const auto self = weak.lock(); self && !cancelled && self->deadline_.expiry() <= Steady::now())
        self->socket_.cancel(cancelled);  // NOLINT(bugprone-unused-return-value)
    });
  }

  asio::awaitable<std::optional<std::string>> read_head() {
    const Steady::time_point limit = Steady::now() + kPatience;
    for (bool has_ended = false;;) {
      const std::string_view text(static_cast<const char*>(received_.data().data()), received_.size());
      std::optional<std::size_t> end = end_of_head(text.substr(0, kLargestHead));
      const bool may_be_whole = !end && lacks_version(text);
      if (has_ended && may_be_whole) end = text.size();
      if (end) {
        std::string head = repair_head(text.substr(0, *end));
        received_.consume(*end);
        co_return head;
      }
      if (has_ended || text.size() >= kLargestHead || Steady::now() >= limit) co_return std::nullopt;
      expire_at(may_be_whole ? Steady::now() + kVersionWait : limit);
      const auto [error, size] = co_await socket_.async_read_some(received_.prepare(1024), kOutcome);
      received_.commit(size);
      has_ended = error.failed();
    }
  }

  asio::awaitable<beast::error_code> read_body(Parser& parser) {
    const Steady::time_point limit = Steady::now() + kPatience;
    expire_at(limit);
    if (beast::iequals(parser.get()[beast::http::field::expect], "100-continue")) {
      constexpr std::string_view kContinue = "HTTP/1.1 100 Continue\r\n\r\n";
      co_await asio::async_write(socket_, asio::buffer(kContinue), kOutcome);
    }
    beast::error_code error;
    while (!error && !parser.is_done()) {
      error = std::get<0>(co_await beast::http::async_read_some(socket_, received_, parser, kOutcome));
      if (Steady::now() > limit) error = asio::error::timed_out;
      const std::size_t size = parser.get().body().size();
      if (size <= kSmallBody) continue;
      received_.reserve(std::min<std::size_t>(size, 64 << 10));
      shared_->received_bytes += size - std::exchange(received_share_, size);
      if (shared_->received_bytes > kReceivedBudget) error = asio::error::no_buffer_space;
    }
    received_.shrink_to_fit();
    co_return error;
  }

  asio::awaitable<bool> send(Response response, bool keep_alive, bool is_head) {
    auto message = head_of(response, keep_alive);
    message.content_length(response.body.size());
    if (!is_head) message.body() = std::move(response.body);
    expire_at(Steady::now() + kPatience);
    co_return !std::get<0>(co_await beast::http::async_write(socket_, message, kOutcome));
  }

  /// It ends the connection, which is how a client that takes no chunks learns where the body ends.
  asio::awaitable<void> send_in_parts(Response response, bool takes_chunks, bool is_head) {
    auto message = head_of(response, false);
    message.chunked(takes_chunks);
    beast::http::response_serializer<beast::http::string_body> serializer(message);
    expire_at(Steady::now() + kPatience);
    if (std::get<0>(co_await beast::http::async_write_header(socket_, serializer, kOutcome)) || is_head)
      co_return;

    for (std::string part = std::move(response.body); !part.empty();) {
      if (takes_chunks) part = fmt::format("{:x}\r\n{}\r\n", part.size(), part);
      if (!co_await write_patiently(part)) co_return;
      auto [thrown, next] = co_await asio::co_spawn(shared_->readers, make_next_part(&response), kOutcome);
      if (thrown || !next) co_return;
      part = *std::move(next);
    }
    if (takes_chunks) co_await write_patiently("0\r\n\r\n");
  }

  /// However long it takes, while the client keeps reading.
  asio::awaitable<bool> write_patiently(std::string_view bytes) {
    while (!bytes.empty()) {
      expire_at(Steady::now() + kPatience);
      const auto [error, size] = co_await socket_.async_write_some(asio::buffer(bytes), kOutcome);
      if (error) co_return false;
      bytes.remove_prefix(size);
    }
    co_return true;
  }

  /// Closing with the client's bytes unread would reset the connection, and lose the reply.
  asio::awaitable<void> turn_away(int status, std::string reason) {
    if (!co_await send(shared_->handler.refusal(status, reason), false, false)) co_return;
    beast::error_code error;
    socket_.shutdown(asio::socket_base::shutdown_send, error);  // NOLINT(bugprone-unused-return-value)
    const Steady::time_point limit = Steady::now() + 2s;
    expire_at(limit);
    while (!error && Steady::now() < limit)
      error = std::get<0>(co_await socket_.async_read_some(received_.prepare(kLargestHead), kOutcome));
  }

  asio::ip::tcp::socket socket_;
  asio::steady_timer deadline_;
  std::shared_ptr<Shared> shared_;
  beast::flat_buffer received_;
  std::size_t received_share_ = 0;
};

}  // namespace

asio::awaitable<void> converse(asio::ip::tcp::socket socket, std::shared_ptr<Shared> shared) {
  const auto connection = std::make_shared<Connection>(std::move(socket), std::move(shared));
  while (co_await connection->exchange()) {
  }
}

}  // namespace pulso::http
