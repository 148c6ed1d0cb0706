#pragma once

#include "base/result.h"

namespace sibila::session {

/// Whether the server takes the SELECT only without paging, as with IN on the partition key and ORDER BY.
/// Cassandra tells that by its words alone.
inline bool refuses_paging(const Error& error) {
  return error.message.starts_with("Cannot page queries");
}

}  // namespace sibila::session
