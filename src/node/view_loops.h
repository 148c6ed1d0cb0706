#pragma once

#include <deque>
#include <memory>

#include "node/loop_scheduler.h"

namespace sibila::node {

/// The loops on which views are kept: the server's, or else one of its own.
class ViewLoops {
 public:
  static Result<std::unique_ptr<ViewLoops>> on(std::vector<std::shared_ptr<net::EventLoop>> loops);
  /// From another thread, after stop().
  ~ViewLoops();

  std::vector<cluster::Scheduler*> schedulers();
  /// From another thread. No task or timer runs after it.
  void stop();

 private:
  std::vector<std::shared_ptr<net::EventLoop>> loops_;
  std::deque<LoopScheduler> schedulers_;
};

}  // namespace sibila::node
