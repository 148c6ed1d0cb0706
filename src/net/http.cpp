#include "net/http.h"

#include <utility>

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

#include "base/wait.h"

namespace sibila::net {
namespace {

class HttpExchange final : public StreamHandler {
 public:
  HttpExchange(EventLoop& loop, Endpoint server, Completion<HttpResponse> done)
      : loop_(loop), server_(std::move(server)), done_(std::move(done)), deadline_(loop) {
    parser_.body_limit(1 << 20);
    parser_.eager(true);
  }

  void start(const std::string& path, const ConnectOptions& options) {
    connect(loop_, server_, options,
            [this, path, timeout = options.timeout](Result<std::unique_ptr<Stream>> stream) {
              if (!stream) return end(Failure(stream.error()));
              deadline_.start(timeout, [this] { give_up("timed out"); });
              stream_ = *std::move(stream);
              stream_->start(*this);
              stream_->send(fmt::format("GET {} HTTP/1.1\r\nHost: {}\r\nConnection: close\r\n\r\n", path,
                                        to_string(server_)));
            });
  }

 private:
  std::size_t on_received(BytesView bytes) override {
    boost::system::error_code error;
    const std::size_t used = parser_.put(boost::asio::buffer(bytes), error);
    if (error && error != boost::beast::http::error::need_more) {
      give_up(error.message());
    } else if (parser_.is_done()) {
      end(response());
    }
    return used;
  }

  void on_closed(const Error& reason) override {
    if (!parser_.is_header_done() || !parser_.need_eof()) return give_up(reason.message);
    end(response());
  }

  HttpResponse response() const {
    return {static_cast<int>(parser_.get().result_int()), parser_.get().body()};
  }

  void give_up(const std::string& cause) {
    end(fail(ErrorCode::kConnection, "No answer from {}: {}", to_string(server_), cause));
  }

  void end(Result<HttpResponse> outcome) {
    deadline_.cancel();
    stream_.reset();
    if (done_) std::exchange(done_, nullptr)(std::move(outcome));
  }

  EventLoop& loop_;
  Endpoint server_;
  Completion<HttpResponse> done_;
  Timer deadline_;
  std::unique_ptr<Stream> stream_;
  boost::beast::http::response_parser<boost::beast::http::string_body> parser_;
};

}  // namespace

Result<HttpResponse> http_get(const Endpoint& server, const std::string& path,
                              const ConnectOptions& options) {
  const std::unique_ptr<EventLoop> loop = TRY(EventLoop::start("http"));
  std::optional<HttpExchange> exchange;
  Result<HttpResponse> response = wait_for<HttpResponse>([&](Completion<HttpResponse> done) {
    loop->post([&, answer = std::move(done)]() mutable {
      exchange.emplace(*loop, server, std::move(answer)).start(path, options);
    });
  });
  loop->run_and_wait([&] { exchange.reset(); });
  return response;
}

}  // namespace sibila::net
