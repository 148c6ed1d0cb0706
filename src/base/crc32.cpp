#include "base/crc32.h"

#include <libdeflate.h>

namespace sibila {

std::uint32_t crc32_of(BytesView bytes, std::uint32_t so_far) {
  // A null pointer would start it afresh.
  return bytes.empty() ? so_far : libdeflate_crc32(so_far, bytes.data(), bytes.size());
}

}  // namespace sibila
