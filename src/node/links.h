#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "cluster/host.h"
#include "net/event_loop.h"
#include "net/stream.h"
#include "net/tls.h"

namespace sibila::node {

/// Opens each message between nodes, which share the clients' port. It is no version of the native protocol.
/// A version, a 32-bit size and a CRC-32 of the message follow.
inline constexpr BytesView kLinkMagic = "SIBL";
/// Opens a connection on which those messages travel under mutual TLS.
inline constexpr BytesView kTlsLinkMagic = "SIBT";
/// The DNS name that makes a certificate a node's.
inline constexpr const char* kNodeName = "sibila-node";

/// Takes the first whole message from `input`; nothing if it has not all come.
Result<std::optional<BytesView>> take_message(BytesView& input);

/// The cluster code's Host: an event loop, and a connection out to each node. Replies come by the other's.
class Links final : public cluster::Host {
 public:
  /// `tls` may be null.
  Links(std::unique_ptr<net::EventLoop> loop, const net::TlsContextPtr& tls);
  ~Links() override;

  cluster::Duration steady_now() const override;
  void post(Task task) override;
  void wake_at(cluster::Duration time, Task task) override;
  void send(const std::string& endpoint, Bytes message) override;
  void reconnect(const std::string& endpoint) override;
  void resolve(const std::string& endpoint, Completion<std::vector<std::string>> done) override;

  /// From another thread. Runs `task` on the loop even after stop().
  void run_and_wait(Task task) { loop_->run_and_wait(std::move(task)); }
  /// From another thread. No task or timer runs after it.
  void stop();

  /// With this much unsent to a node, further messages to it are dropped, and their calls time out.
  std::size_t most_unsent = 0;
  std::function<void(const std::string& endpoint)> on_unreachable;

 private:
  class Link;

  void run_posted();

  std::unique_ptr<net::EventLoop> loop_;
  std::optional<net::TlsOptions> tls_;
  std::map<std::string, std::string> logged_tls_failures_;
  std::optional<net::Timer> timer_;
  std::map<std::string, std::shared_ptr<Link>> links_;
  bool is_stopped_ = false;

  std::mutex mutex_;
  std::vector<Task> posted_;
  bool is_run_due_ = false;
  std::vector<Task> running_;  ///< The loop's own.
};

}  // namespace sibila::node
