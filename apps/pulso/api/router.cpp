#include "api/router.h"

#include <algorithm>
#include <map>

#include "api/assets.h"
#include "api/console.h"

namespace pulso::api {
namespace {

struct Route {
  std::string_view method;
  std::string_view path;
  Reply (*serve)(Call&);
};

/// web/openapi.json describes these, and a test holds the two together.
constexpr std::array<Route, 14> kRoutes{{
    {"GET", "/health", get_health},
    {"GET", "/api/info", get_info},
    {"GET", "/api/admin", check_admin},
    {"GET", "/api/estaciones", list_stations},
    {"POST", "/api/estaciones", add_station},
    {"GET", "/api/estaciones/{id}", get_station},
    {"PATCH", "/api/estaciones/{id}", edit_station},
    {"PUT", "/api/estaciones/{id}", edit_station},
    {"DELETE", "/api/estaciones/{id}", retire_station},
    {"POST", "/api/estaciones/{id}/clave", renew_key},
    {"GET", "/api/estaciones/{id}/lecturas", get_history},
    {"GET", "/api/estaciones/{id}/resumenes", get_summaries},
    {"POST", "/api/lecturas", post_readings},
    {"POST", "/api/simular", post_simulation},
}};

/// Returns the station's id in `path`, and leaves {id} in its place.
std::string take_station_id(std::string& path) {
  constexpr std::string_view kStations = "/api/estaciones/";
  if (!path.starts_with(kStations)) return "";
  std::string id = path.substr(kStations.size(), path.find('/', kStations.size()) - kStations.size());
  path.replace(kStations.size(), id.size(), "{id}");
  return id;
}

std::optional<http::Response> find_asset(std::string_view path) {
  static const std::map<std::string_view, std::string_view> types{{".html", "text/html; charset=utf-8"},
                                                                  {".css", "text/css; charset=utf-8"},
                                                                  {".js", "text/javascript; charset=utf-8"},
                                                                  {".json", "application/json"},
                                                                  {".svg", "image/svg+xml"}};
  const auto asset = std::ranges::find(assets(), path == "/" ? "index.html" : path.substr(1), &Asset::name);
  if (asset == assets().end()) return std::nullopt;
  return http::Response{200,
                        std::string(types.at(asset->name.substr(asset->name.rfind('.')))),
                        std::string(asset->content),
                        {{{"Cache-Control", "no-cache"}}}};
}

int status_of(ErrorCode code) {
  switch (code) {
    case ErrorCode::kInvalid: return 400;
    case ErrorCode::kBadCredentials: return 401;
    case ErrorCode::kUnauthorized: return 403;
    case ErrorCode::kAlreadyExists: return 409;
    case ErrorCode::kUnavailable: return 503;
    default: return 500;
  }
}

}  // namespace

http::Lane Router::lane_of(const http::Request& request) const {
  if ((request.method != "GET" && request.method != "HEAD") || is_console_upload(request))
    return http::Lane::kWrite;
  return request.path.starts_with("/api/") || request.path.starts_with("/health") ? http::Lane::kRead
                                                                                  : http::Lane::kAtOnce;
}

http::Response Router::handle(const http::Request& request) {
  Reply reply = route(request);
  http::Response response =
      reply ? *std::move(reply) : refusal(status_of(reply.error().code), reply.error().message);
  auto& headers = response.headers.pairs;
  headers.emplace_back("X-Content-Type-Options", "nosniff");
  if (response.content_type.starts_with("text/html"))
    headers.emplace_back("Content-Security-Policy",
                         "default-src 'self'; base-uri 'none'; frame-ancestors 'none'");
  if (response.status == 401) headers.emplace_back("WWW-Authenticate", "Bearer");
  if (response.status == 503) headers.emplace_back("Retry-After", "2");
  return response;
}

http::Response Router::refusal(int status, std::string_view reason) const {
  return json_response(Object().add("error", reason).done(), status);
}

Reply Router::route(const http::Request& request) {
  Call call{network_, rules_, request, store::Work(network_.database)};
  if (is_console_upload(request)) return take_console_upload(call);
  const std::string_view method = request.method == "HEAD" ? "GET" : std::string_view(request.method);
  std::string path = request.path;
  if (path.size() > 1 && path.ends_with('/')) path.pop_back();
  const std::string id = take_station_id(path);

  std::string allowed;
  for (const Route& candidate : kRoutes) {
    if (candidate.path != path) continue;
    allowed.append(allowed.empty() ? "" : ", ").append(candidate.method);
    if (candidate.method != method) continue;
    if (path.contains("{id}")) {
      call.station = TRY(network_.directory.find(call.work, id));
      if (!call.station) return refusal(404, "There is no station " + excerpt(id));
    }
    return candidate.serve(call);
  }
  if (std::optional<http::Response> asset = find_asset(path)) {
    if (method == "GET") return *std::move(asset);
    allowed = "GET";
  }
  if (allowed.empty())
    return refusal(404, "There is nothing at this path; /openapi.json lists what there is");
  http::Response response = refusal(405, "This path takes " + allowed);
  response.headers.pairs.emplace_back("Allow", allowed);
  return response;
}

}  // namespace pulso::api
