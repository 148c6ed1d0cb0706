#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "base/bytes.h"
#include "base/result.h"
#include "net/endpoint.h"

namespace sibila::net {

/// Called on the stream's loop, never from inside a call to the stream. Each may destroy the stream.
class StreamHandler {
 public:
  virtual ~StreamHandler() = default;

  /// Returns how many of `bytes` it used; the rest is offered again with what arrives next.
  /// The view lasts for the call.
  virtual std::size_t on_received(BytesView bytes) = 0;
  /// Bytes that had to wait have all been sent.
  virtual void on_drained() {}
  /// The last call: the peer has gone, the connection broke, or finish() is done. The code is kConnection.
  virtual void on_closed(const Error& reason) = 0;
};

/// A TCP connection, plain or under TLS, with Nagle's algorithm off. Destroying it closes it at once, and
/// its handler hears no more.
class Stream {
 public:
  virtual ~Stream() = default;

  /// Begins reading. Call it before anything is sent. A paused plain stream may be handed on by another call.
  virtual void start(StreamHandler& handler) = 0;

  /// Sends now what the system takes, and keeps a copy of the rest. Each call costs a system call, so gather
  /// a Turn's messages first. A failure is reported through on_closed().
  virtual void send(BytesView bytes) = 0;
  virtual std::size_t unsent() const = 0;

  /// Back-pressure. On resuming, the bytes that the handler left are offered again, even if there are none:
  /// it may hold requests of its own that it had no room to start.
  virtual void pause_reading() = 0;
  virtual void resume_reading() = 0;
  /// It takes at most about this much from the system at a time.
  virtual void limit_reads(std::size_t bytes) = 0;

  /// Sends what waits, ends our half, and discards input until the peer ends its own: closing with input
  /// unread would reset the connection and destroy the last reply. The caller bounds the wait.
  virtual void finish() = 0;

  /// The peer's numeric address.
  virtual const Endpoint& peer() const = 0;
};

class EventLoop;

/// Gives a plain, paused stream to the loop `to`, with the input that its handler has left. Call it on the
/// stream's loop, even from a handler. `done` gets it on `to`, still paused, or is dropped if it has closed.
void move_stream(std::unique_ptr<Stream> plain, EventLoop& to,
                 std::function<void(std::unique_ptr<Stream>)> done);

}  // namespace sibila::net
