#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "base/result.h"
#include "net/endpoint.h"
#include "net/event_loop.h"
#include "net/stream.h"

namespace sibila::net {

/// A listening TCP socket. Clients that arrive before accept() wait in the system's backlog.
class Listener {
 public:
  /// Called on the loop that owns the new stream, with that loop's index: so from several threads.
  using OnStream = std::function<void(std::size_t loop, std::unique_ptr<Stream>)>;

  /// Port 0 picks a free one. The error is kIo, and names the endpoint and the cause.
  static Result<std::unique_ptr<Listener>> bind(EventLoop& loop, const Endpoint& endpoint);
  /// Closes the socket. From any thread but the loop's.
  ~Listener();

  /// The numeric address and the port that were bound.
  const Endpoint& endpoint() const;

  /// Deals new connections to `loops` in turn. Out of descriptors, it waits and tries again. From any thread.
  void accept(std::vector<EventLoop*> loops, OnStream on_stream);

 private:
  struct State;
  explicit Listener(std::shared_ptr<State> state);

  std::shared_ptr<State> state_;
};

}  // namespace sibila::net
