#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace sibila {

/// Each thread's spare objects of one type, which keep the memory of their buffers from one request to the
/// next. T::clear() must let go of all that the object refers to, and of buffers that have grown large.
/// A type whose buffers may stay large says how few to keep, as T::kMostSpares.
template <typename T>
class Pool {
 public:
  /// To the pool of the thread that lets it go.
  struct GiveBack {
    void operator()(T* object) const {
      std::unique_ptr<T> spare(object);
      spare->clear();
      if (has_taken_ && !has_ended_ && spares_.objects.size() < most_spares())
        spares_.objects.push_back(std::move(spare));
    }
  };

  static std::unique_ptr<T, GiveBack> take() {
    has_taken_ = true;
    if (has_ended_ || spares_.objects.empty()) return {new T(), {}};
    T* object = spares_.objects.back().release();
    spares_.objects.pop_back();
    return {object, {}};
  }

 private:
  static constexpr std::size_t most_spares() {
    if constexpr (requires { T::kMostSpares; }) return T::kMostSpares;
    return 256;
  }

  struct Spares {
    ~Spares() { has_ended_ = true; }

    std::vector<std::unique_ptr<T>> objects;
  };

  /// A program's static objects end after its threads' own, and may still run statements.
  static constinit inline thread_local bool has_ended_ = false;
  /// A thread that only finishes the work of others would keep spares that nobody uses.
  static constinit inline thread_local bool has_taken_ = false;
  static inline thread_local Spares spares_;
};

template <typename T>
using Pooled = std::unique_ptr<T, typename Pool<T>::GiveBack>;

/// Empties a string or a vector, which keeps its memory if that is no more than `most_bytes`.
template <typename Buffer>
void clear_keeping(Buffer& buffer, std::size_t most_bytes) {
  buffer.clear();
  if (buffer.capacity() * sizeof(typename Buffer::value_type) > most_bytes) buffer.shrink_to_fit();
}

/// Moves a closure into a pooled box. What it gives is small enough for a Task or a Completion to hold
/// without allocating.
template <typename Closure>
auto pooled(Closure closure) {
  struct Box {
    void clear() { held.reset(); }

    std::optional<Closure> held;
  };
  Pooled<Box> box = Pool<Box>::take();
  box->held.emplace(std::move(closure));
  return [kept = std::move(box)]<typename... Arguments>(Arguments&&... arguments) {
    return (*kept->held)(std::forward<Arguments>(arguments)...);
  };
}

}  // namespace sibila
