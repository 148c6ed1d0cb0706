#include "tools/doctor/parts.h"

namespace sibila::tools::doctor {
namespace {

struct ViewTally {
  std::int64_t checked = 0;
  std::int64_t wrong = 0;
  bool is_whole = false;
};

Result<ViewTally> tally_view(Session& session, const Prepared& step, const TableName& view,
                             std::int64_t sample) {
  ViewTally tally;
  for (Blob position; !tally.is_whole && (sample == 0 || tally.checked < sample);) {
    const Rows rows = TRY(session.execute(step.bind(view.keyspace, view.name, position)));
    if (rows.size() != 1) return invalid("The server did not verify it");
    tally.checked += TRY(rows[0].get<std::int64_t>("rows_checked"));
    tally.wrong += TRY(rows[0].get<std::int64_t>("rows_wrong"));
    position = TRY(rows[0].get<Blob>("next_position"));
    tally.is_whole = position.bytes.empty();
  }
  return tally;
}

}  // namespace

Result<> verify_view(Session& session, const TableName& view, Report& report) {
  const Result<Prepared> step = session.prepare(
      "SELECT * FROM system.view_check WHERE keyspace_name = ? AND view_name = ? AND position = ?");
  const Result<ViewTally> tally =
      step ? tally_view(session, *step, view, report.settings.sample_rows) : Failure(step.error());
  if (!tally && (!step || tally.error().code == ErrorCode::kUnauthorized)) {
    report.findings.push_back({check::Severity::kNote, "unverified",
                               fmt::format("{} was not compared with its query", view.to_cql()),
                               "Only Sibila does that, and only for a superuser."});
  } else if (TRY(tally).wrong > 0) {
    report.findings.push_back({check::Severity::kError, "view-differs",
                               fmt::format("{} differs from its query in {} of {} rows", view.to_cql(),
                                           tally->wrong, tally->checked),
                               "If system_views.views shows it behind, bring its replicas up and let it "
                               "catch up. Otherwise drop it and "
                               "create it again."});
  } else if (tally->is_whole) {
    ++report.views_verified;
  } else {
    report.findings.push_back(
        {check::Severity::kNote, "sampled",
         fmt::format("{} equals its query in the first {} rows", view.to_cql(), tally->checked),
         "Give --sample 0 to compare all."});
  }
  return {};
}

}  // namespace sibila::tools::doctor
