// An input is an HTTP request to Pulso; or "file", a byte of options and a file to import.

#include <cmath>

#include "api/router.h"
#include "exports/export_file.h"
#include "fuzz/targets/target.h"
#include "http/repair.h"
#include "store/keys.h"
#include "types/json.h"
#include "types/value.h"

namespace sibila::fuzz {
namespace {

namespace http = pulso::http;

constexpr BytesView kFileMark = "file";

/// Removes the text up to `mark`, and the mark.
std::string take_until(std::string_view& text, std::string_view mark) {
  const std::string_view taken = text.substr(0, text.find(mark));
  text.remove_prefix(std::min(text.size(), taken.size() + mark.size()));
  return std::string(taken);
}

/// In place of Beast, which the server gives the repaired head to.
http::Request to_request(std::string_view head, std::string_view body) {
  http::Request request{.method = take_until(head, " "), .body = std::string(body)};
  const std::string whole_target = take_until(head, " ");
  std::string_view target = whole_target;
  request.path = take_until(target, "?");
  request.query = http::parse_form(target);
  for (take_until(head, "\r\n"); head.contains(": ");) {
    std::string name = take_until(head, ": ");
    request.headers.pairs.emplace_back(std::move(name), take_until(head, "\r\n"));
  }
  return request;
}

pulso::api::Network& fresh_enough_network() {
  constexpr int kRequestsToEach = 500;
  static std::unique_ptr<pulso::api::Network> network;
  static int requests = 0;
  if (requests++ % kRequestsToEach == 0)
    network = require(pulso::api::Network::open({.database = {.target = ":memory:"}}));
  return *network;
}

void serve_request(BytesView input) {
  std::optional<std::size_t> end = http::end_of_head(input);
  if (!end && http::lacks_version(input)) end = input.size();
  if (!end) return;
  const http::Request request = to_request(http::repair_head(input.substr(0, *end)), input.substr(*end));
  // The simulation reads no upload, and may rightly take seconds.
  if (!request.path.starts_with('/') || request.path.starts_with("/api/simular")) return;
  pulso::api::Router router(fresh_enough_network(), {pulso::store::digest_of("admin"), true});
  http::Response response = router.handle(request);
  for (std::string part; response.next_part && !(part = require(response.next_part())).empty();)
    response.body += part;
  if (response.status >= 500) require(invalid("{}", response.body));
  SIBILA_CHECK(types::is_utf8(response.body));
  if (response.content_type.starts_with("application/json")) require(types::split_json_object(response.body));
}

void import_file(BytesView input) {
  ByteReader in(input);
  const std::uint8_t choices = in.take_byte();
  const auto option = [&](int bit, const char* value) { return (choices >> bit & 1) != 0 ? value : ""; };
  const pulso::exports::Options options{.zone = option(0, "Europe/Madrid"),
                                        .fallback_zone = "America/Lima",
                                        .station_column = option(1, "1"),
                                        .decimal = option(2, ","),
                                        .date_order = option(3, "dmy"),
                                        .time_column = option(4, "2")};
  const Result<pulso::exports::Export> file = pulso::exports::read_export(in.rest(), options);
  if (!file)
    return SIBILA_CHECK(file.error().code == ErrorCode::kInvalid && types::is_utf8(file.error().message));
  SIBILA_CHECK(!file->stations.empty());
  for (const auto& [id, readings] : file->stations) {
    SIBILA_CHECK(std::ranges::adjacent_find(readings, std::greater_equal(), &pulso::Reading::time) ==
                 readings.end());
    for (const pulso::Reading& reading : readings) {
      SIBILA_CHECK(!reading.empty() && !options.limits.objection(reading));
      for (const std::optional<double>& value : reading.values)
        SIBILA_CHECK(std::isfinite(value.value_or(0)));
    }
  }
}

void run_uploads(BytesView input) {
  input.starts_with(kFileMark) ? import_file(input.substr(kFileMark.size())) : serve_request(input);
}

/// The string literals of C++ source that have several lines.
void add_file_seeds(std::string_view source, std::vector<Bytes>& seeds) {
  Bytes literal;
  bool is_inside = false;
  for (ByteReader in(source); !in.at_end();) {
    const char c = static_cast<char>(in.take_byte());
    if (c == '"') {
      is_inside = !is_inside;
    } else if (is_inside && c == '\\') {
      const char escaped = static_cast<char>(in.take_byte());
      literal += escaped == 'n' ? '\n' : escaped == 't' ? '\t' : escaped == 'r' ? '\r' : escaped;
    } else if (is_inside && c != '\n') {
      literal += c;
    } else if (is_inside || (c != ' ' && c != '\n')) {
      if (std::ranges::count(literal, '\n') > 1) seeds.push_back(Bytes(kFileMark) + '@' + literal);
      literal.clear();
      is_inside = false;
    }
  }
}

std::vector<Bytes> upload_seeds() {
  // NOLINTBEGIN(bugprone-suspicious-missing-comma): long requests are written in pieces.
  std::vector<Bytes> seeds{
      "GET /weatherstation/updateweatherstation.php?ID=TAC-CERCADO&PASSWORD=admin&dateutc=2026-1-2+3%3A04:+05"
      "&tempf=68&humidity=40&baromin=29.92&windspeedmph=10&windgustmph=12&winddir=270&dailyrainin=0.1 "
      "HTTP/1.1\r\n\r\n",
      "GET weatherstation/ID=TAC-ALIANZA&dateutc=now&outtemp=12.5&outhumi=80&absbaro=672.1&dailyrain=3\n",
      "POST /data/report/TAC-CERCADO/admin/ HTTP/1.0\nHost: localhost\nOrigin: http://localhost\n\n"
      "PASSKEY=AB&dateutc=now&tempf=32.0&humidity=&drain_piezo=1&baromrelin=-9999",
      "POST /api/lecturas HTTP/1.1\r\nX-Api-Key: admin\r\n\r\n"
      R"([{"estacionId": "TAC-CERCADO", "ts": "2026-11-15T22:00:00.5-05:00", "temperatura": 1e1, "humedad": null},)"
      R"( {"estacionId": "TAC-POCOLLAY", "temperatura": -3, "humedad": 50, "lluvia": 0.2, "presion": 900}])",
      "POST /api/estaciones HTTP/1.1\r\nAuthorization: Bearer admin\r\n\r\n"
      R"({"estacionId": "A-1", "nombre": "Ñ", "distrito": "d", "altitud": 5, "zona": "Europe/Madrid"})",
      "PATCH /api/estaciones/A-1 HTTP/1.1\r\nX-Api-Key: admin\r\n\r\n{\"retirada\": true}",
      "GET /api/estaciones?buscar=tac&desde=1&limite=2 HTTP/1.1\r\n\r\n",
      "GET /api/estaciones/TAC-CERCADO/lecturas?from=2026-11-15&to=2026-11-16T00:00:00Z&puntos=5 HTTP/1.1\r\n"
      "Accept: text/csv\r\n\r\n",
      "POST /api/lecturas?importacion=a&archivo=b.csv HTTP/1.1\r\n\r\n"
      R"({"estacionId": "tac-cercado", "ts": "2026-11-15T22:00:00.5-05:00", "temperatura": 31, "humedad": 2,)"
      R"( "viento": 9, "direccionViento": 359, "lluviaDia": 2})",
      "GET /weatherstation/?ID=TAC-CERCADO&dateutc=now&rainin=0.25 HTTP/1.1\r\n\r\n",
      "GET /api/estaciones?estado=silenciosa&orden=-temperatura&con=TAC-CERCADO&limite=2 HTTP/1.1\r\n\r\n",
      "GET /api/extremos?dia=2026-11-15&calor=2.5 HTTP/1.1\r\n\r\n",
      "GET /api/estaciones/TAC-CERCADO/serie?todo=1&puntos=5 HTTP/1.1\r\n\r\n",
      "GET /api/estaciones/TAC-CERCADO/records?anio=2026 HTTP/1.1\r\n\r\n",
      "GET /api/estaciones/TAC-CERCADO/lecturas?anio=2026&format=csv HTTP/1.1\r\n\r\n",
      "DELETE /api/estaciones/TAC-CERCADO/lecturas?from=2026-11-15&to=2026-11-16 HTTP/1.1\r\n\r\n",
      "DELETE /api/estaciones/TAC-CERCADO/importaciones/a HTTP/1.1\r\nX-Api-Key: admin\r\n\r\n",
      "GET /api/estaciones/TAC-CERCADO/resumenes?dias=400 HTTP/1.1\r\n\r\n"};
  // NOLINTEND(bugprone-suspicious-missing-comma)
  for (const Bytes& source : read_tests("unit/pulso_exports", ".cpp")) add_file_seeds(source, seeds);
  return seeds;
}

}  // namespace

const Target kUploads{"uploads", Target::Form::kWords, run_uploads, upload_seeds};

}  // namespace sibila::fuzz
