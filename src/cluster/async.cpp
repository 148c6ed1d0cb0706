#include "cluster/async.h"

#include <array>

namespace sibila::cluster::detail {
namespace {

// AddressSanitizer could not see the use of a frame that has ended if its memory were kept.
#ifdef __SANITIZE_ADDRESS__
constexpr bool kKeepsFrames = false;
#elif defined(__has_feature)
constexpr bool kKeepsFrames = !__has_feature(address_sanitizer);
#else
constexpr bool kKeepsFrames = true;
#endif

constexpr std::size_t kSizeStep = 128;
constexpr std::size_t kSizeClasses = kKeepsFrames ? 48 : 0;
constexpr std::size_t kMostKeptBytes = 2 << 20;

/// A list for each size, through the first bytes of the frames.
struct SpareFrames {
  struct Spare {
    Spare* next;
  };

  std::array<Spare*, kSizeClasses + 1> lists{};
  std::size_t bytes = 0;
  bool has_sweeper = false;
};

constinit thread_local SpareFrames spare_frames;

/// Frees them when the thread ends. It is apart from them so that using them needs no check that they exist.
struct FrameSweeper {
  ~FrameSweeper() {
    for (SpareFrames::Spare*& list : spare_frames.lists) {
      while (list != nullptr) ::operator delete(std::exchange(list, list->next));
    }
    spare_frames.bytes = kMostKeptBytes;
  }
};

std::size_t size_class_of(std::size_t size) {
  return (size + kSizeStep - 1) / kSizeStep;
}

}  // namespace

void* allocate_frame(std::size_t size) {
  const std::size_t size_class = size_class_of(size);
  if (size_class > kSizeClasses) return ::operator new(size);
  SpareFrames::Spare*& list = spare_frames.lists[size_class];
  if (list == nullptr) return ::operator new(size_class * kSizeStep);
  spare_frames.bytes -= size_class * kSizeStep;
  return std::exchange(list, list->next);
}

void free_frame(void* frame, std::size_t size) {
  const std::size_t size_class = size_class_of(size);
  if (size_class > kSizeClasses || spare_frames.bytes >= kMostKeptBytes) return ::operator delete(frame);
  if (!std::exchange(spare_frames.has_sweeper, true)) {
    thread_local const FrameSweeper sweeper;
  }
  SpareFrames::Spare*& list = spare_frames.lists[size_class];
  list = new (frame) SpareFrames::Spare{list};
  spare_frames.bytes += size_class * kSizeStep;
}

}  // namespace sibila::cluster::detail
