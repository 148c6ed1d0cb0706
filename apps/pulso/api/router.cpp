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
constexpr std::array<Route, 22> kRoutes{{
    {"GET", "/health", get_health},
    {"GET", "/api/info", get_info},
    {"GET", "/api/modelo", get_model},
    {"GET", "/api/red", count_stations},
    {"GET", "/api/extremos", get_extremes},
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
    {"GET", "/api/estaciones/{id}/serie", get_series},
    {"GET", "/api/estaciones/{id}/records", get_records},
    {"DELETE", "/api/estaciones/{id}/lecturas", delete_readings},
    {"GET", "/api/estaciones/{id}/importaciones", list_imports},
    {"DELETE", "/api/estaciones/{id}/importaciones/{importacionId}", delete_import},
    {"POST", "/api/lecturas", post_readings},
    {"POST", "/api/simular", post_simulation},
}};

/// Returns the part of `path` that follows `prefix`, and leaves `name` in its place.
std::string take_parameter(std::string& path, std::string_view prefix, std::string_view name) {
  if (!path.starts_with(prefix)) return "";
  std::string value = path.substr(prefix.size(), path.find('/', prefix.size()) - prefix.size());
  path.replace(prefix.size(), value.size(), name);
  return value;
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

http::Response respond_with(Refusal refusal) {
  return json_response(Object()
                           .add("error", refusal.message)
                           .add("code", refusal.reason.code)
                           .add("params", refusal.parameters.done())
                           .done(),
                       refusal.reason.status);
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
  http::Response response = reply ? *std::move(reply) : respond_with(refusal_in(reply.error()));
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
  const auto known = {kTooLarge, kInternal, kBusy};
  const auto* found = std::ranges::find(known, status, &Reason::status);
  return respond_with(
      {found != known.end() ? *found : Reason{status, kBadRequest.code}, std::string(reason)});
}

Reply Router::route(const http::Request& request) {
  Call call{network_, rules_, request, store::Work(network_.database)};
  if (is_console_upload(request)) return take_console_upload(call);
  const std::string_view method = request.method == "HEAD" ? "GET" : std::string_view(request.method);
  std::string path = request.path;
  if (path.size() > 1 && path.ends_with('/')) path.pop_back();
  const std::string id = take_parameter(path, "/api/estaciones/", "{id}");
  call.import_id = take_parameter(path, "/api/estaciones/{id}/importaciones/", "{importacionId}");

  std::string allowed;
  for (const Route& candidate : kRoutes) {
    if (candidate.path != path) continue;
    allowed.append(allowed.empty() ? "" : ", ").append(candidate.method);
    if (candidate.method != method) continue;
    if (path.contains("{id}")) {
      call.station = TRY(network_.directory.find(call.work, id));
      if (!call.station) return refuse_absent_station(kNoStation, id);
    }
    return candidate.serve(call);
  }
  if (std::optional<http::Response> asset = find_asset(path)) {
    if (method == "GET") return *std::move(asset);
    allowed = "GET";
  }
  if (allowed.empty())
    return refuse(kNotFound, "There is nothing at this path; /openapi.json lists what there is");
  http::Response response = respond_with({kWrongMethod, "This path takes " + allowed});
  response.headers.pairs.emplace_back("Allow", allowed);
  return response;
}

}  // namespace pulso::api
