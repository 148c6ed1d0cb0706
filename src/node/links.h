#pragma once

#include <map>
#include <mutex>
#include <set>

#include "base/budget.h"
#include "cluster/host.h"
#include "net/event_loop.h"
#include "net/stream.h"
#include "net/tls.h"
#include "node/link_format.h"
#include "node/loop_scheduler.h"

namespace sibila::node {

/// The DNS name that makes a certificate a node's.
inline constexpr const char* kNodeName = "sibila-node";

/// Logs at most a line a second, since anybody can be refused at any rate.
void log_refused_node(const net::Endpoint& peer, std::string_view cause);

/// Bounds what waits to be sent to each node, over all the connections that share it. Safe to share between
/// threads.
class Backlogs {
 public:
  explicit Backlogs(std::size_t limit) : limit_(limit) {}

  std::shared_ptr<Budget> of(const std::string& peer);
  /// Of the one that has most.
  std::size_t largest();

 private:
  const std::size_t limit_;
  std::mutex mutex_;
  std::map<std::string, std::weak_ptr<Budget>> by_peer_;
};

/// The cluster code's Host on one event loop, with a connection of its own to each node that it calls. What
/// it sends to one node in one Turn leaves in one write.
///
/// A request for data is answered on its own connection, so both ends stay on the loops that have that.
/// Control answers on the connection that it has dialled, so that a ping proves that each node can dial the
/// other. Its large messages, which are repair's and a move's, have a second one, so no ping waits behind
/// them.
class Links final : public cluster::Host {
 public:
  struct Options {
    LinkPurpose purpose;
    /// Null for plain connections.
    net::TlsContextPtr tls;
    /// Once a node's is spent, further messages to it are dropped, and their calls time out.
    std::shared_ptr<Backlogs> backlogs;
    /// Of the connections that others have dialled.
    std::size_t most_accepted;
    std::function<void(BytesView message, cluster::LinkId)> on_message;
    std::function<void(const std::string& endpoint)> on_unreachable;
  };

  Links(std::shared_ptr<net::EventLoop> loop, Options options);
  /// From another thread, after stop().
  ~Links() override;

  cluster::Duration steady_now() const override { return scheduler_.steady_now(); }
  bool is_current() const override { return loop_->is_current(); }
  void post(Task task) override { scheduler_.post(std::move(task)); }
  void wake_at(cluster::Duration time, Task task) override { scheduler_.wake_at(time, std::move(task)); }
  void send(const std::string& endpoint, BytesView message) override;
  void reply(cluster::LinkId link, const std::string& endpoint, BytesView message) override;
  void reconnect(const std::string& endpoint) override;
  void resolve(const std::string& endpoint, Completion<std::vector<std::string>> done) override;

  /// Takes over a connection that another node has dialled, from the loop that has it. It is plain and
  /// paused, and its opening has been read.
  void accept(std::unique_ptr<net::Stream> stream, LinkPurpose purpose);

  /// From another thread. Runs `task` on the loop even after stop().
  void run_and_wait(Task task) { loop_->run_and_wait(std::move(task)); }
  /// From another thread. It closes every connection, and no task or timer runs after it.
  void stop();

 private:
  class Link;
  using Dialled = std::map<std::string, std::shared_ptr<Link>>;

  void adopt(std::unique_ptr<net::Stream> stream, LinkPurpose purpose);

  std::shared_ptr<net::EventLoop> loop_;
  const Options options_;
  LoopScheduler scheduler_{*loop_};

  // The loop's own.
  std::map<std::string, std::string> logged_tls_failures_;
  Dialled dialled_;
  Dialled dialled_for_bulk_;
  std::map<cluster::LinkId, std::shared_ptr<Link>> accepted_;
  cluster::LinkId last_link_ = 0;
  /// Those of the accepted that have yet to show a node's certificate, oldest first.
  std::set<cluster::LinkId> unproven_;
};

}  // namespace sibila::node
