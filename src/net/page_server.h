#pragma once

#include <map>

#include "net/http.h"
#include "net/listener.h"

namespace sibila::net {

/// Answers GET and HEAD with plain text, one request to a connection, on a thread of its own.
class PageServer {
 public:
  using Pages = std::function<HttpResponse(std::string_view path)>;

  static Result<std::unique_ptr<PageServer>> start(const Endpoint& endpoint, Pages pages);
  ~PageServer();

  const Endpoint& endpoint() const { return listener_->endpoint(); }

 private:
  class Visit;

  PageServer() = default;

  Pages pages_;
  std::unique_ptr<EventLoop> loop_;
  std::unique_ptr<Listener> listener_;
  /// The loop's own, by their order of arrival.
  std::map<std::uint64_t, std::unique_ptr<Visit>> visits_;
  std::uint64_t arrivals_ = 0;
};

}  // namespace sibila::net
