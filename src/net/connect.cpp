#include "net/connect.h"

#include <algorithm>
#include <utility>

#include <boost/asio/connect.hpp>

#include "net/asio_state.h"

namespace sibila::net {
namespace {

class Dialling : public std::enable_shared_from_this<Dialling> {
 public:
  Dialling(EventLoop& loop, Endpoint endpoint, ConnectOptions options,
           Completion<std::unique_ptr<Stream>> done)
      : loop_(loop),
        endpoint_(std::move(endpoint)),
        options_(std::move(options)),
        done_(std::move(done)),
        resolver_(loop.state().io),
        socket_(loop.state().io),
        deadline_(loop) {}

  void start() {
    deadline_.start(options_.timeout, [this] { give_up("timed out"); });
    // A loop's look-ups share one thread, and an address must not wait there behind a slow name.
    SystemError error;
    const asio::ip::address address = asio::ip::make_address(endpoint_.host, error);
    if (!error) return dial({Tcp::endpoint(address, endpoint_.port)});
    resolver_.async_resolve(
        endpoint_.host, std::to_string(endpoint_.port), Tcp::resolver::numeric_service,
        [self = shared_from_this()](SystemError failure, const Tcp::resolver::results_type& found) {
          if (failure) return self->give_up(failure.message());
          if (self->done_) self->dial(std::vector<Tcp::endpoint>(found.begin(), found.end()));
        });
  }

 private:
  void dial(const std::vector<Tcp::endpoint>& addresses) {
    asio::async_connect(socket_, addresses,
                        [self = shared_from_this()](SystemError error, const Tcp::endpoint&) {
                          if (error) return self->give_up(error.message());
                          if (!self->done_) return;
                          self->deadline_.cancel();
                          std::unique_ptr<Stream> stream = make_stream(self->loop_, std::move(self->socket_));
                          if (self->options_.tls)
                            stream = under_tls(std::move(stream), *self->options_.tls, self->endpoint_.host);
                          std::exchange(self->done_, nullptr)(std::move(stream));
                        });
  }

  void give_up(const std::string& cause) {
    if (!done_) return;
    deadline_.cancel();
    resolver_.cancel();
    SystemError ignored;
    static_cast<void>(socket_.close(ignored));
    std::exchange(done_, nullptr)(
        fail(ErrorCode::kConnection, "Cannot connect to {}: {}", to_string(endpoint_), cause));
  }

  EventLoop& loop_;
  Endpoint endpoint_;
  ConnectOptions options_;
  Completion<std::unique_ptr<Stream>> done_;
  Tcp::resolver resolver_;
  Socket socket_;
  Timer deadline_;
};

Result<std::vector<std::string>> addresses_in(const Tcp::resolver::results_type& found,
                                              const std::string& host, SystemError error) {
  std::vector<std::string> addresses;
  for (const auto& entry : found) addresses.push_back(entry.endpoint().address().to_string());
  if (addresses.empty())
    return fail(ErrorCode::kConnection, "Cannot find the address of {}: {}", host, error.message());
  std::ranges::stable_partition(addresses, [](const std::string& address) { return !address.contains(':'); });
  return addresses;
}

}  // namespace

void connect(EventLoop& loop, Endpoint endpoint, ConnectOptions options,
             Completion<std::unique_ptr<Stream>> done) {
  std::make_shared<Dialling>(loop, std::move(endpoint), std::move(options), std::move(done))->start();
}

Result<std::vector<std::string>> resolve(const std::string& host) {
  if (parse_address(host)) return std::vector{host};
  asio::io_context io;
  SystemError error;
  const Tcp::resolver::results_type found = Tcp::resolver(io).resolve(host, "", error);
  return addresses_in(found, host, error);
}

void resolve(EventLoop& loop, const std::string& host, Completion<std::vector<std::string>> done) {
  if (parse_address(host))
    return loop.post([host, answer = std::move(done)]() mutable { answer(std::vector{host}); });
  const auto resolver = std::make_shared<Tcp::resolver>(loop.state().io);
  resolver->async_resolve(host, "",
                          [resolver, host, answer = std::move(done)](
                              SystemError error, const Tcp::resolver::results_type& found) mutable {
                            answer(addresses_in(found, host, error));
                          });
}

}  // namespace sibila::net
