#include "tools/shell/trace.h"

#include <thread>

#include "tools/shell/output.h"

namespace sibila::tools {
namespace {

/// Cassandra writes a trace in the background, and gives it a duration at the end.
Result<std::optional<std::int32_t>> await_duration(Session& session, const std::string& id,
                                                   const StatementOptions& options) {
  constexpr int kTries = 100;
  for (int tries = 0; tries < kTries; ++tries) {
    const Rows found = TRY(
        session.execute({"SELECT duration FROM system_traces.sessions WHERE session_id = " + id, options}));
    if (!found.empty()) {
      if (const auto micros = TRY(found[0].get<std::optional<std::int32_t>>(0))) return micros;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return std::nullopt;
}

}  // namespace

Result<> print_trace(Session& session, const std::string& id, std::ostream& out) {
  const StatementOptions options{.consistency = Consistency::kOne};
  const std::optional<std::int32_t> micros = TRY(await_duration(session, id, options));
  out << "Tracing session: " << id
      << (micros ? fmt::format(", {} microseconds\n", *micros) : ", not ended yet\n");
  ResultPrinter printer(out, Format::kTable, false, SIZE_MAX);
  printer.print(TRY(session.execute(
      {"SELECT activity, source, source_elapsed FROM system_traces.events WHERE session_id = " + id,
       options})));
  printer.finish();
  return {};
}

}  // namespace sibila::tools
