#pragma once

// Asio is slow to compile, so only this folder's sources include this.

#include <array>
#include <mutex>
#include <thread>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

#include "net/event_loop.h"
#include "net/stream.h"

namespace sibila::net {

namespace asio = boost::asio;
using Tcp = asio::ip::tcp;
using SystemError = boost::system::error_code;
using Socket = asio::basic_stream_socket<Tcp, asio::io_context::executor_type>;

struct EventLoop::State {
  asio::io_context io{1};
  asio::executor_work_guard<asio::io_context::executor_type> keep_running = asio::make_work_guard(io);
  std::mutex mutex;
  std::vector<Task> posted;
  std::thread thread;
  /// Shared by the loop's streams, so that an idle one holds no memory.
  std::array<char, 128 << 10> receive_buffer;
};

/// `socket` is connected, and belongs to `loop`.
std::unique_ptr<Stream> make_stream(EventLoop& loop, Socket socket);

}  // namespace sibila::net
