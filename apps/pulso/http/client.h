#pragma once

#include <string>

#include "base/result.h"
#include "http/message.h"

namespace pulso::http {

/// One blocking request: a POST of `json` if there is any, or else a GET. `key` is sent if it is not empty.
/// Redirects are not followed. The error is kConnection; a reply of any status is no error.
sibila::Result<Response> fetch(const std::string& url, const std::string& key, const std::string& json = "");

}  // namespace pulso::http
