#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "base/result.h"
#include "http/message.h"

namespace pulso::http {

inline constexpr std::size_t kLargestBody = 8 << 20;

/// Reads and writes have their own threads, so that a flood of one keeps the other going. What never blocks
/// is answered at once.
enum class Lane { kAtOnce, kRead, kWrite };

/// Called from many threads.
class Handler {
 public:
  virtual ~Handler() = default;

  virtual Lane lane_of(const Request& request) const = 0;
  virtual Response handle(const Request& request) = 0;
  /// The reply to a request that the server itself turns away.
  virtual Response refusal(int status, std::string_view reason) const = 0;
};

class Server {
 public:
  /// Takes the port, and answers nothing until run().
  static sibila::Result<std::unique_ptr<Server>> bind(const std::string& host, std::uint16_t port);
  virtual ~Server() = default;

  virtual std::string url() const = 0;
  virtual bool is_on_loopback() const = 0;

  /// Serves until SIGINT or SIGTERM, and returns once the requests being handled have ended.
  virtual void run(Handler& handler, const std::function<void()>& on_ready) = 0;
};

}  // namespace pulso::http
