#include "api/output.h"
#include "api/period.h"
#include "api/routes.h"
#include "store/eraser.h"

namespace pulso::api {
namespace {

Reply reply_erased(const Call& call, const store::Erased& erased) {
  if (erased.indivisible) {
    const std::string day = format_day(*erased.indivisible);
    return refuse(
        kDayExpired,
        fmt::format("Some readings of {} are left only in its summary, so that day can only be deleted "
                    "whole. Nothing was deleted",
                    day),
        Object().add("day", day));
  }
  return call.reply(Object().add("borradas", erased.readings).add("dias", erased.days).done());
}

}  // namespace

Reply delete_readings(Call& call) {
  // An upload key can be overheard, so it deletes nothing.
  TRY(call.station->is_demo() ? call.access().write(*call.station) : call.access().manage());
  const Span period = TRY(period_to_delete(call));
  const bool is_rehearsal = TRY(call.flag("ensayo"));
  store::Eraser eraser(call.work, call.network.recorder, call.station);
  return reply_erased(call, TRY(is_rehearsal ? eraser.preview(period) : eraser.erase(period)));
}

Reply list_imports(Call& call) {
  return call.reply(to_array(TRY(store::list_imports(call.work, *call.station)),
                             [](const store::Import& made) { return encode(made); }));
}

Reply delete_import(Call& call) {
  TRY(call.access().manage());
  const Station& station = *call.station;
  if (!TRY(store::find_import(call.work, station, call.import_id)))
    return refuse(kNoImport, fmt::format("Station {} has no import {}", station.id, excerpt(call.import_id)));
  const bool is_rehearsal = TRY(call.flag("ensayo"));
  store::Eraser eraser(call.work, call.network.recorder, call.station);
  if (is_rehearsal) return reply_erased(call, TRY(eraser.preview_origin(call.import_id)));
  const store::Erased erased = TRY(eraser.erase_origin(call.import_id));
  TRY(call.work.run_one(&store::Statements::delete_import, station.id, call.import_id));
  return reply_erased(call, erased);
}

}  // namespace pulso::api
