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
    /// It is kept apart, so that letting go of an empty pointer costs only a test.
    [[gnu::noinline]] void operator()(T* object) const {
      std::unique_ptr<T> spare(object);
      spare->clear();
      if (own_ != nullptr && own_->size() < most_spares()) own_->push_back(std::move(spare));
    }
  };

  static std::unique_ptr<T, GiveBack> take() {
    if (own_ == nullptr || own_->empty()) [[unlikely]]
      return make();
    T* object = own_->back().release();
    own_->pop_back();
    return {object, {}};
  }

 private:
  static constexpr std::size_t most_spares() {
    if constexpr (requires { T::kMostSpares; }) return T::kMostSpares;
    return 256;
  }

  using Objects = std::vector<std::unique_ptr<T>>;

  struct Spares {
    Spares() { own_ = &objects; }
    ~Spares() { own_ = nullptr; }
    Spares(const Spares&) = delete;
    Spares& operator=(const Spares&) = delete;

    Objects objects;
  };

  [[gnu::noinline]] static std::unique_ptr<T, GiveBack> make() {
    if (!std::exchange(has_taken_, true)) {
      static thread_local Spares spares;
    }
    return {new T(), {}};
  }

  static constinit inline thread_local bool has_taken_ = false;
  /// Null until the thread has taken one: a thread that only finishes the work of others would keep spares
  /// that nobody uses. Null again after its end, since a program's static objects may still run statements.
  static constinit inline thread_local Objects* own_ = nullptr;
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
