#include <csignal>

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "http/connection.h"

namespace pulso::http {
namespace {

using asio::ip::tcp;

constexpr std::size_t kMostConnections = 16'000;
constexpr std::size_t kReaderThreads = 4;
/// They spend their time waiting for syncs and round trips, which those that wait together share.
constexpr std::size_t kWriterThreads = 32;

class AsioServer final : public Server {
 public:
  /// Throws what Asio throws.
  AsioServer(const std::string& host, std::uint16_t port)
      : acceptor_(loop_, tcp::resolver(loop_).resolve(host, std::to_string(port))->endpoint()) {}

  std::string url() const override {
    const tcp::endpoint local = acceptor_.local_endpoint();
    const std::string host = local.address().to_string();
    return fmt::format("http://{}:{}", local.address().is_v6() ? "[" + host + "]" : host, local.port());
  }

  bool is_on_loopback() const override { return acceptor_.local_endpoint().address().is_loopback(); }

  void run(Handler& handler, const std::function<void()>& on_ready) override {
    asio::signal_set endings(loop_, SIGINT, SIGTERM);
    endings.async_wait([this](auto&&...) { loop_.stop(); });
    on_ready();
    asio::co_spawn(loop_, accept(std::make_shared<Shared>(Shared{handler, readers_, writers_})),
                   asio::detached);
    loop_.run();
    for (asio::thread_pool* pool : {&readers_, &writers_}) pool->stop();
    for (asio::thread_pool* pool : {&readers_, &writers_}) pool->join();
  }

 private:
  asio::awaitable<void> accept(std::shared_ptr<Shared> shared) {
    asio::steady_timer pause(loop_);
    while (true) {
      if (shared->connections < kMostConnections) {
        auto [error, socket] = co_await acceptor_.async_accept(asio::as_tuple(asio::use_awaitable));
        if (!error) {
          socket.set_option(tcp::no_delay(true), error);  // NOLINT(bugprone-unused-return-value)
          asio::co_spawn(loop_, converse(std::move(socket), shared), asio::detached);
          continue;
        }
      }
      pause.expires_after(std::chrono::milliseconds(50));
      co_await pause.async_wait(asio::use_awaitable);
    }
  }

  asio::io_context loop_{1};
  tcp::acceptor acceptor_;
  /// Declared after the loop, since what they still hold refers to it.
  asio::thread_pool readers_{kReaderThreads};
  asio::thread_pool writers_{kWriterThreads};
};

}  // namespace

sibila::Result<std::unique_ptr<Server>> Server::bind(const std::string& host, std::uint16_t port) try {
  return std::make_unique<AsioServer>(host, port);
} catch (const boost::system::system_error& error) {
  return sibila::fail(sibila::ErrorCode::kIo, "Cannot listen on {}:{}: {}", host, port,
                      error.code().message());
}

}  // namespace pulso::http
