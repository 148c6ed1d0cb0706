#include "tools/arrow/scan.h"

#include "cql/lexer.h"
#include "session/access.h"
#include "tools/copy/work.h"
#include "tools/files/table.h"
#include "tools/paged_scan.h"
#include "tools/retry.h"

namespace sibila::tools::arrow {
namespace {

/// Each node has rows of its own in these, so ranges that went to several nodes would mix them.
bool is_local_to_node(const files::Table& table) {
  return table.name().starts_with("system.") || table.name().starts_with("system_schema.");
}

}  // namespace

Scan::Scan(Session& session, std::string subject, Prepared select, bool is_by_range, const Settings& settings)
    : session_(session),
      subject_(std::move(subject)),
      select_(std::move(select)),
      is_by_range_(is_by_range),
      jobs_(settings.jobs) {
  const protocol::Prepared description = session::Access::description(select_);
  for (const protocol::ColumnSpec& column : description.columns->specs)
    fields_.push_back(Field::of_column(column.name, column.type, settings));
}

Result<Scan> Scan::prepare(Session& session, const Request& request, const Settings& settings) {
  return request.table.empty() ? of_query(session, request, settings) : of_table(session, request, settings);
}

Result<Scan> Scan::of_table(Session& session, const Request& request, const Settings& settings) {
  const files::Table table = TRY(files::Table::describe(session, request.table));
  std::vector<std::size_t> columns;
  for (const std::string& name : request.columns) columns.push_back(TRY(table.require(name)));
  if (columns.empty()) columns = table.all();
  const std::string whole = fmt::format("SELECT {} FROM {}", table.names_of(columns), table.name());
  const StatementOptions options{.consistency = settings.consistency};
  if (!is_local_to_node(table)) {
    Prepared ranged = TRY(
        session.prepare(fmt::format("{0} WHERE {1} >= ? AND {1} <= ?", whole, table.token_call()), options));
    // The ranges are Murmur3's. Cassandra's other partitioners have tokens of other types.
    if (session::Access::description(ranged).markers.front().type->kind == types::TypeKind::kBigint)
      return Scan(session, table.name(), std::move(ranged), true, settings);
  }
  return Scan(session, table.name(), TRY(session.prepare(whole, options)), false, settings);
}

Result<Scan> Scan::of_query(Session& session, const Request& request, const Settings& settings) {
  if (!cql::Lexer(request.cql).next().is(cql::Keyword::kSelect)) return invalid("Only a SELECT can be read");
  Prepared select = TRY(session.prepare(request.cql, {.consistency = settings.consistency}));
  return Scan(session, "the result", std::move(select), false, settings);
}

Result<> Scan::run(const BatchSink& sink) const {
  const auto read_range = [&](std::size_t /*table*/, std::size_t number, const std::stop_token& stop) {
    const copy::TokenRange range = copy::TokenRange::numbered(number);
    return read(select_.bind(range.first, range.last), sink, stop);
  };
  const Result<> outcome =
      is_by_range_ ? copy::for_each_range(1, jobs_, read_range) : read(select_.bind(), sink, {});
  if (!outcome) return fail(outcome.error().code, "Cannot read {}: {}", subject_, outcome.error().message);
  return {};
}

Result<> Scan::read(Statement select, const BatchSink& sink, const std::stop_token& stop) const {
  Batcher batcher(fields_, sink);
  for (PagedScan pages(session_, std::move(select)); !pages.is_done();) {
    if (stop.stop_requested()) return {};  // Another range has failed, and so has the stream.
    const Rows page = TRY(with_retries([&] { return pages.next(); }));
    TRY(batcher.add(page));
  }
  return batcher.flush();
}

}  // namespace sibila::tools::arrow
