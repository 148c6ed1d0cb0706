#include "client/route.h"

#include "base/file.h"
#include "base/text.h"

namespace sibila::client {
namespace {

constexpr std::uint16_t kDefaultPort = 9042;

Result<std::string> read_pem(const std::string& path) {
  return path.empty() ? std::string() : read_file(path);
}

}  // namespace

Result<net::Endpoint> parse_endpoint(std::string_view text) {
  const std::optional<net::Endpoint> endpoint = net::parse_endpoint(text, kDefaultPort);
  if (!endpoint || endpoint->port == 0)
    return fail(ErrorCode::kConfiguration, "'{}' is not HOST or HOST:PORT", text);
  return *endpoint;
}

Result<Route> route_from_url(std::string_view url, const Options& options) {
  url.remove_prefix(kUrlScheme.size());
  if (url.contains('@'))
    return fail(ErrorCode::kConfiguration, "A user name and password go in the options, not in the target");
  const std::size_t slash = std::min(url.find('/'), url.size());
  Route route{.connect = {options.connect_timeout},
              .username = options.username,
              .password = options.password,
              .local_data_centre = options.local_datacenter,
              .keyspace = std::string(url.substr(std::min(slash + 1, url.size()))),
              .discovers_nodes = options.discovers_nodes};
  for (std::size_t start = 0; start <= slash;) {
    const std::size_t end = std::min(url.find(',', start), slash);
    route.contacts.push_back({TRY(parse_endpoint(url.substr(start, end - start)))});
    start = end + 1;
  }
  if (const auto& tls = options.tls) {
    const net::TlsSettings settings{TRY(read_pem(tls->ca_file)), TRY(read_pem(tls->certificate_file)),
                                    TRY(read_pem(tls->key_file))};
    route.connect.tls = {TRY(net::make_tls_context(settings)), tls->server_name, tls->server_name};
  }
  return route;
}

}  // namespace sibila::client
