#include "store/imports.h"

#include <algorithm>

#include "store/history.h"

namespace pulso::store {
namespace {

Result<Import> to_import(sibila::Row row) {
  return Import{TRY(row.get<std::string>("importacion_id")),
                TRY(row.get<std::string>("archivo")),
                TRY(row.get<Instant>("ts")),
                {TRY(row.get<Instant>("primera")), TRY(row.get<Instant>("ultima"))}};
}

}  // namespace

Result<std::optional<Import>> find_import(Work& work, const Station& station, const std::string& id) {
  if (!is_station_id(id)) return std::nullopt;
  const sibila::Rows rows = TRY(work.run_one(&Statements::one_import, station.id, id));
  if (rows.empty()) return std::nullopt;
  return TRY(to_import(rows[0]));
}

Result<std::vector<Import>> list_imports(Work& work, const Station& station) {
  std::vector<Import> imports;
  const sibila::Rows rows = TRY(work.run_one(&Statements::imports, station.id));
  for (const sibila::Row row : rows) imports.push_back(TRY(to_import(row)));
  if (imports.empty()) return imports;

  std::map<std::string, int> stored;
  for (const DaySummary& day : TRY(read_summaries(work, station, all_time()))) {
    for (const auto& [origin, readings] : day.origins) stored[origin] += readings;
  }
  for (Import& one : imports) one.readings = stored[one.id];
  std::erase_if(imports, [](const Import& one) { return one.readings == 0; });
  std::ranges::sort(imports, std::greater(), &Import::time);
  return imports;
}

Result<> note_import(Work& work, const Station& station, const std::string& id, const std::string& file,
                     std::span<const Reading> part) {
  if (part.empty()) return {};
  const auto [first, last] = std::ranges::minmax(part, {}, &Reading::time);
  Span span{first.time, last.time};
  if (const std::optional<Import> begun = TRY(find_import(work, station, id)))
    span = {std::min(span.from, begun->span.from), std::max(span.to, begun->span.to)};
  TRY(work.run_one(&Statements::put_import, station.id, id, file, current_time(), span.from, span.to));
  return {};
}

}  // namespace pulso::store
