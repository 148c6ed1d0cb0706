#include "node/view_loops.h"

#include "base/wait.h"

namespace sibila::node {

Result<std::unique_ptr<ViewLoops>> ViewLoops::on(std::vector<std::shared_ptr<net::EventLoop>> loops) {
  if (loops.empty()) loops.push_back(TRY(net::EventLoop::start("views")));
  auto made = std::make_unique<ViewLoops>();
  made->loops_ = std::move(loops);
  for (const std::shared_ptr<net::EventLoop>& loop : made->loops_) made->schedulers_.emplace_back(*loop);
  return made;
}

ViewLoops::~ViewLoops() {  // NOLINT(bugprone-exception-escape): only for want of memory.
  // A loop may outlive this, so it first runs what has been posted for it.
  for (const std::shared_ptr<net::EventLoop>& loop : loops_) loop->run_and_wait([] {});
}

std::vector<cluster::Scheduler*> ViewLoops::schedulers() {
  std::vector<cluster::Scheduler*> all;
  for (LoopScheduler& scheduler : schedulers_) all.push_back(&scheduler);
  return all;
}

void ViewLoops::stop() {
  auto next_scheduler = schedulers_.begin();
  for (const std::shared_ptr<net::EventLoop>& loop : loops_) {
    LoopScheduler& scheduler = *next_scheduler++;
    static_cast<void>(wait_for([&](Completion<> done) {
      loop->post([&scheduler, stopped = std::move(done)]() mutable {
        scheduler.stop();
        // After the work that earlier tasks of this turn have deferred.
        Turn::defer([last = std::move(stopped)]() mutable { last({}); });
      });
    }));
  }
}

}  // namespace sibila::node
