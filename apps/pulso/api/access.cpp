#include "api/access.h"

#include <algorithm>

#include "api/refusal.h"
#include "base/text.h"
#include "store/keys.h"

namespace pulso::api {
namespace {

std::string_view key_in(const http::Request& request) {
  constexpr std::string_view kScheme = "Bearer ";
  const std::string_view given = request.headers.find("Authorization").value_or("");
  if (sibila::equals_ignoring_case(given.substr(0, kScheme.size()), kScheme))
    return sibila::trim(given.substr(kScheme.size()));
  return request.headers.find("X-Api-Key").value_or("");
}

/// A site can point its own name at 127.0.0.1, and a proxy can bring the world there; neither asks by these
/// names.
bool is_addressed_locally(const http::Request& request) {
  const std::string host = sibila::to_lower(request.headers.find("Host").value_or("localhost"));
  const std::string name = host.substr(0, host.find(':'));
  const bool is_numeric = std::ranges::all_of(name, [](char c) { return sibila::is_digit(c) || c == '.'; });
  return (name == "localhost" || host.starts_with("[::1]") || (is_numeric && name.starts_with("127."))) &&
         !request.headers.find("Forwarded") && !request.headers.find("X-Forwarded-For");
}

/// A browser sends no Origin for an image, which is enough to make a console's GET; it says Sec-Fetch-Site.
bool is_from_another_site(const http::Request& request) {
  const std::string own = "http://" + std::string(request.headers.find("Host").value_or(""));
  const std::string_view site = request.headers.find("Sec-Fetch-Site").value_or("none");
  return !sibila::equals_ignoring_case(request.headers.find("Origin").value_or(own), own) ||
         (site != "none" && site != "same-origin");
}

}  // namespace

Access::Access(const AccessRules& rules, const http::Request& request)
    : Access(rules, request, key_in(request)) {}

Access::Access(const AccessRules& rules, const http::Request& request, std::string_view key)
    : rules_(rules), request_(request), digest_(key.empty() ? "" : store::digest_of(key)) {}

sibila::Result<> Access::manage() const {
  if (digest_.empty()) return refuse(kKeyNeeded, "This needs the admin key, as Authorization: Bearer KEY");
  if (digest_ != rules_.admin_digest) return refuse(kWrongKey, "That is not the admin key");
  return {};
}

sibila::Result<> Access::write(const Station& station) const {
  if (!digest_.empty()) {
    if (digest_ == station.key_digest || digest_ == rules_.admin_digest) return {};
    return refuse(kWrongKey, "That is not the key of station " + station.id);
  }
  if (station.is_demo() && is_from_another_site(request_))
    return refuse(kOtherSite, "Another site's page cannot write without a key");
  if (station.is_demo() && rules_.is_on_loopback && is_addressed_locally(request_)) return {};
  return refuse(kKeyNeeded,
                fmt::format("Station {} needs its key or the admin key{}", station.id,
                            station.is_demo() ? ", since this request is not from Pulso's own machine" : ""));
}

}  // namespace pulso::api
