#include "net/page_server.h"

#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>

namespace sibila::net {
namespace {

/// Past this the oldest is closed, so that idle connections cannot lock a health check out.
constexpr std::size_t kMostVisits = 64;
constexpr std::chrono::seconds kLongestVisit(10);

}  // namespace

class PageServer::Visit final : public StreamHandler {
 public:
  Visit(PageServer& server, std::uint64_t number, std::unique_ptr<Stream> stream)
      : server_(server), number_(number), stream_(std::move(stream)), deadline_(*server.loop_) {
    deadline_.start(kLongestVisit, [this] { on_closed({}); });
    stream_->start(*this);
  }

 private:
  std::size_t on_received(BytesView bytes) override {
    namespace http = boost::beast::http;
    boost::system::error_code error;
    const std::size_t used = parser_.put(boost::asio::buffer(bytes), error);
    if (error == http::error::need_more) return used;
    const http::verb method = error ? http::verb::unknown : parser_.get().method();
    HttpResponse response{error ? 400 : 405, "Only GET and HEAD are served\n"};
    if (method == http::verb::get || method == http::verb::head) {
      const std::string_view target = parser_.get().target();
      response = server_.pages_(target.substr(0, target.find('?')));
    }
    stream_->send(fmt::format(
        "HTTP/1.1 {} {}\r\nContent-Type: text/plain; version=0.0.4; charset=utf-8\r\nContent-Length: {}\r\n"
        "Connection: close\r\n\r\n{}",
        response.status, std::string_view(http::obsolete_reason(static_cast<http::status>(response.status))),
        response.body.size(), method == http::verb::head ? "" : response.body));
    stream_->finish();
    return bytes.size();
  }

  void on_closed(const Error& /*reason*/) override { server_.visits_.erase(std::uint64_t{number_}); }

  PageServer& server_;
  const std::uint64_t number_;
  std::unique_ptr<Stream> stream_;
  Timer deadline_;
  boost::beast::http::request_parser<boost::beast::http::empty_body> parser_;
};

Result<std::unique_ptr<PageServer>> PageServer::start(const Endpoint& endpoint, Pages pages) {
  std::unique_ptr<PageServer> server(new PageServer());
  server->pages_ = std::move(pages);
  server->loop_ = TRY(EventLoop::start("pages"));
  server->listener_ = TRY(Listener::bind(*server->loop_, endpoint));
  server->listener_->accept(
      {server->loop_.get()}, [self = server.get()](std::size_t, std::unique_ptr<Stream> stream) {
        if (self->visits_.size() == kMostVisits) self->visits_.erase(self->visits_.begin());
        const std::uint64_t number = ++self->arrivals_;
        self->visits_[number] = std::make_unique<Visit>(*self, number, std::move(stream));
      });
  return server;
}

PageServer::~PageServer() {  // NOLINT(bugprone-exception-escape): only for want of memory.
  listener_.reset();
  if (loop_) loop_->run_and_wait([this] { visits_.clear(); });
}

}  // namespace sibila::net
