#include "base/turn.h"

#include <utility>

namespace sibila {
namespace {

thread_local Turn* outermost_turn = nullptr;

}  // namespace

Turn::Turn() {
  if (outermost_turn == nullptr) outermost_turn = this;
}

Turn::~Turn() {
  if (outermost_turn != this) return;
  while (deferred_) {
    const Pooled<Deferred> due = std::move(deferred_);
    for (Task& task : due->tasks) task();
  }
  outermost_turn = nullptr;
}

void Turn::defer(Task task) {
  if (outermost_turn == nullptr) return task();
  Pooled<Deferred>& deferred = outermost_turn->deferred_;
  if (!deferred) deferred = Pool<Deferred>::take();
  deferred->tasks.push_back(std::move(task));
}

void Turn::Deferred::clear() {
  clear_keeping(tasks, 16 << 10);
}

}  // namespace sibila
