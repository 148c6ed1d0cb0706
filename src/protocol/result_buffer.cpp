#include "protocol/result_buffer.h"

#include "base/pooled.h"

namespace sibila::protocol {
namespace {

struct SpareResult {
  void clear() { clear_keeping(bytes, 512 << 10); }

  Bytes bytes;
};

}  // namespace

Bytes take_result_buffer() {
  return std::exchange(Pool<SpareResult>::take()->bytes, {});
}

void give_back_result_buffer(Bytes buffer) {
  Pool<SpareResult>::take()->bytes = std::move(buffer);
}

}  // namespace sibila::protocol
