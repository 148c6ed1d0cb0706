#pragma once

#include "base/bytes.h"

/// Once a result's rows have been copied into their frame, their buffer serves that thread's next result.
namespace sibila::protocol {

/// It is empty, and may have room.
Bytes take_result_buffer();
void give_back_result_buffer(Bytes buffer);

}  // namespace sibila::protocol
