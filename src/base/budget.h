#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <utility>

#include "base/per_thread.h"

namespace sibila {

/// How a node's memory is shared out. What is left over is for the program itself and for passing copies.
struct MemoryPlan {
  static constexpr std::size_t kLeast = std::size_t{64} << 20;

  std::size_t total = std::size_t{1} << 30;

  std::size_t storage() const { return total / 2; }
  /// Requests and results in flight; see Budget.
  std::size_t traffic() const { return total / 8; }
  std::size_t prepared_statements() const { return total / 16; }
  /// A result, or all that waits for another node or from the others.
  std::size_t largest_message() const { return total / 16; }
  std::size_t largest_write() const { return total / 4; }
  /// How many reads of a megabyte or more run at once.
  std::size_t large_reads() const { return std::clamp<std::size_t>(total >> 30, 1, 8); }
  std::size_t page() const { return total / 64; }
  /// Tokens of text and elements of collections in one request, each of which takes far more than its bytes.
  std::size_t most_parts() const { return total / 2048; }
  std::size_t most_connections() const { return total / 16'384; }
};

/// The memory of requests and results. It refuses nothing itself: those who claim hold back once it is spent,
/// and let go once it is overdrawn. Safe to share between threads.
class Budget {
 public:
  explicit Budget(std::size_t limit) : limit_(static_cast<std::ptrdiff_t>(limit)) {}

  std::size_t used() const {
    std::ptrdiff_t sum = reported();
    for (const std::atomic<std::ptrdiff_t>& part : unreported_.all()) sum += part;
    return static_cast<std::size_t>(std::max<std::ptrdiff_t>(sum, 0));
  }
  /// These two may overlook a 256th of the limit for each thread.
  bool is_spent() const { return reported() >= limit_; }
  bool is_overdrawn() const { return reported() >= limit_ + limit_ / 2; }

  /// For one thread at a time. Without a budget it does nothing.
  class Claim {
   public:
    explicit Claim(Budget* budget) : budget_(budget) {}
    Claim(Claim&& other) noexcept : budget_(other.budget_), size_(std::exchange(other.size_, 0)) {}
    ~Claim() { resize(0); }

    void resize(std::size_t size) {
      // In steps, so that small changes cost nothing.
      size = (size + kStep - 1) / kStep * kStep;
      if (size != size_ && budget_ != nullptr)
        budget_->add(static_cast<std::ptrdiff_t>(size - std::exchange(size_, size)));
    }

   private:
    static constexpr std::size_t kStep = 4096;

    Budget* budget_;
    std::size_t size_ = 0;
  };

 private:
  std::ptrdiff_t reported() const { return reported_.load(std::memory_order_relaxed); }

  /// Ordinary requests come and go without touching the count that all threads share.
  void add(std::ptrdiff_t change) {
    std::atomic<std::ptrdiff_t>& own = unreported_.own();
    own += change;
    if (std::abs(own) > limit_ / 256) reported_ += own.exchange(0);
  }

  const std::ptrdiff_t limit_;
  std::atomic<std::ptrdiff_t> reported_ = 0;
  PerThread<std::atomic<std::ptrdiff_t>> unreported_;
};

}  // namespace sibila
