#include <utility>

#include <boost/json.hpp>
#include <zip.h>

#include "client/route.h"
#include "net/http.h"

namespace sibila::client {
namespace {

Result<std::string> bundle_entry(zip_t* bundle, const std::string& path, const char* name) {
  constexpr std::size_t kMaxEntrySize = 1 << 20;
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> entry(zip_fopen(bundle, name, 0), zip_fclose);
  std::string text(kMaxEntrySize, '\0');
  const zip_int64_t size = entry ? zip_fread(entry.get(), text.data(), text.size()) : -1;
  if (size < 0 || std::cmp_equal(size, kMaxEntrySize)) {
    return fail(ErrorCode::kConfiguration, "{} is not a secure connect bundle: it has no usable {}", path,
                name);
  }
  text.resize(size);
  return text;
}

/// Throws where the document is not as expected.
Result<> add_contacts(Route& route, const std::string& metadata) {
  const boost::json::value contact = boost::json::parse(metadata).at("contact_info");
  const net::Endpoint proxy = TRY(parse_endpoint(contact.at("sni_proxy_address").as_string()));
  for (const boost::json::value& host_id : contact.at("contact_points").as_array()) {
    route.contacts.push_back({proxy, std::string(host_id.as_string())});
  }
  if (route.contacts.empty())
    return fail(ErrorCode::kConnection, "The bundle's metadata service names no node");
  if (route.local_data_centre.empty()) route.local_data_centre = contact.at("local_dc").as_string();
  return {};
}

}  // namespace

Result<Route> route_from_bundle(const std::string& path, const Options& options) {
  int cause = 0;
  const std::unique_ptr<zip_t, decltype(&zip_discard)> bundle(zip_open(path.c_str(), ZIP_RDONLY, &cause),
                                                              zip_discard);
  if (!bundle) {
    return fail(ErrorCode::kIo, "{} is neither a data folder nor a secure connect bundle: {}", path,
                cause == ZIP_ER_NOENT ? "there is no such file" : "it cannot be read as a zip file");
  }
  const auto entry = [&](const char* name) { return bundle_entry(bundle.get(), path, name); };
  const std::string settings = TRY(entry("config.json"));
  const net::TlsSettings tls{TRY(entry("ca.crt")), TRY(entry("cert")), TRY(entry("key"))};
  Route route{.through_proxy = true,
              .connect = {options.connect_timeout, net::TlsOptions{TRY(net::make_tls_context(tls))}},
              .username = options.username,
              .password = options.password,
              .local_data_centre = options.local_datacenter};
  std::string_view reading = "config.json";
  try {
    const boost::json::object config = boost::json::parse(settings).as_object();
    if (const auto* keyspace = config.if_contains("keyspace")) route.keyspace = keyspace->as_string();
    const net::Endpoint service{std::string(config.at("host").as_string()),
                                config.at("port").to_number<std::uint16_t>()};
    const net::HttpResponse response = TRY(net::http_get(service, "/metadata", route.connect));
    if (response.status != 200) {
      return fail(ErrorCode::kConnection,
                  "The bundle's metadata service answered {}; the database may be hibernating",
                  response.status);
    }
    reading = "metadata";
    TRY(add_contacts(route, response.body));
  } catch (const std::exception&) {
    return fail(ErrorCode::kConfiguration, "The {} of the bundle {} is not in the expected form", reading,
                path);
  }
  return route;
}

}  // namespace sibila::client
