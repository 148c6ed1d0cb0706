#pragma once

#include <boost/asio/awaitable.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/thread_pool.hpp>

#include "http/server.h"

namespace pulso::http {

namespace asio = boost::asio;

/// What a server's connections share. They all run on one thread, so nothing here is locked.
struct Shared {
  Handler& handler;
  asio::thread_pool& readers;
  asio::thread_pool& writers;
  std::size_t connections = 0;
  /// Of the large bodies that are in memory, and of those among them that a thread is handling.
  std::size_t received_bytes = 0;
  std::size_t handled_bytes = 0;
};

/// Answers the socket's requests until either side ends it.
asio::awaitable<void> converse(asio::ip::tcp::socket socket, std::shared_ptr<Shared> shared);

}  // namespace pulso::http
