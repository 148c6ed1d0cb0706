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
  while (!deferred_.empty()) {
    for (Task& task : std::exchange(deferred_, {})) task();
  }
  outermost_turn = nullptr;
}

void Turn::defer(Task task) {
  if (outermost_turn == nullptr) {
    task();
  } else {
    outermost_turn->deferred_.push_back(std::move(task));
  }
}

}  // namespace sibila
