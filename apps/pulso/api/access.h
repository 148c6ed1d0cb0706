#pragma once

#include <string>

#include "base/result.h"
#include "http/message.h"
#include "weather/station.h"

namespace pulso::api {

struct AccessRules {
  std::string admin_digest;
  bool is_on_loopback = false;
};

/// What one request may do.
class Access {
 public:
  /// With the key from the request's Authorization or X-Api-Key header.
  Access(const AccessRules& rules, const http::Request& request);
  Access(const AccessRules& rules, const http::Request& request, std::string_view key);

  sibila::Result<> manage() const;
  sibila::Result<> write(const Station& station) const;

 private:
  const AccessRules& rules_;
  const http::Request& request_;
  /// Empty if no key was given. Digests are compared, so the time taken tells nothing of a key.
  std::string digest_;
};

}  // namespace pulso::api
