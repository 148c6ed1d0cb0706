#include "query/engine.h"

#include <algorithm>

#include "base/overloaded.h"
#include "base/pooled.h"
#include "cql/parser.h"
#include "cql/secrets.h"
#include "protocol/encode_response.h"
#include "query/access/authorize.h"
#include "query/access/password.h"
#include "query/meter.h"
#include "query/prepared_cache.h"
#include "query/request_size.h"
#include "query/sampling.h"
#include "query/tracing.h"
#include "query/write/batch.h"
#include "ring/consistency.h"

namespace sibila::query {
namespace {

using Done = Completion<protocol::Reply>;

/// Whether the statement means the same whatever the current keyspace is.
bool names_its_keyspaces(const cql::Statement& statement) {
  const auto qualified = [](const auto& one) { return !one.table.keyspace.empty(); };
  return std::visit(
      Overloaded{[&](const cql::Select& select) { return qualified(select); },
                 [&](const std::derived_from<cql::Write> auto& write) { return qualified(write); },
                 [&](const cql::Batch& batch) {
                   return std::ranges::all_of(batch.statements, [&](const cql::Modification& write) {
                     return std::visit(qualified, write);
                   });
                 },
                 [](const auto&) { return false; }},
      statement);
}

Result<std::vector<protocol::BoundValue>> in_marker_order(const Planned& planned,
                                                          const protocol::QueryOptions& options) {
  std::unordered_map<std::string_view, protocol::BoundValue> named;
  for (std::size_t i = 0; i < options.names.size(); ++i) named.emplace(options.names[i], options.values[i]);
  std::vector<protocol::BoundValue> values;
  for (const protocol::ColumnSpec& marker : planned.markers) {
    const auto found = named.find(marker.name);
    if (found == named.end())
      return invalid("Invalid amount of bind variables: no value is named {}", marker.name);
    values.push_back(found->second);
  }
  return values;
}

Result<> check_value_count(const Planned& planned, std::size_t count, std::string_view opening) {
  if (count == planned.markers.size()) return {};
  return invalid("{} were {} markers(?) in CQL but {} bound variables", opening, planned.markers.size(),
                 count);
}

std::map<std::string, std::string> trace_parameters(const protocol::QueryOptions& options,
                                                    std::string_view text = {}) {
  constexpr std::size_t kMaxTracedText = 10'000;
  std::map<std::string, std::string> parameters{
      {"consistency_level", std::string(ring::name_of(options.consistency))},
      {"serial_consistency_level", std::string(ring::name_of(options.serial_consistency))}};
  if (options.page_size > 0) parameters["page_size"] = std::to_string(options.page_size);
  if (!text.empty() && text.size() <= kMaxTracedText && !cql::may_hold_secret(text))
    parameters["query"] = text;
  return parameters;
}

std::string_view keyspace_in_force(std::string_view of_request, const Client& client) {
  return of_request.empty() ? client.keyspace : of_request;
}

/// A statement that is being timed.
struct Timed {
  void clear() {
    // Its completion was dropped, as when the node stops.
    if (timing.is_linked()) meter->end(timing, {}, true);
    timing.planned.reset();
    timing.tables.clear();
    sample.reset();
    done = nullptr;
  }

  Meter* meter = nullptr;
  Meter::Timing timing;
  SamplePtr sample;
  Done done;
};

/// Makes `done` report to the meter, and to the log of statements if there is a sample. It has a plan, or the
/// entries of a batch.
void time_statement(PlannedPtr planned, std::span<const BatchEntry> entries, SamplePtr sample,
                    const Environment& environment, Done& done) {
  if (environment.meter == nullptr && !sample) return;
  Pooled<Timed> taken = Pool<Timed>::take();
  taken->meter = environment.meter;
  taken->sample = std::move(sample);
  taken->done = std::move(done);
  Meter::Timing& timing = taken->timing;
  timing.planned = std::move(planned);
  for (const BatchEntry& entry : entries) {
    if (std::ranges::count(timing.tables, entry.plan->tables[0]) == 0)
      timing.tables.push_back(entry.plan->tables[0]);
  }
  timing.start = std::chrono::steady_clock::now();
  if (taken->meter != nullptr) taken->meter->begin(timing);
  done = [&environment, timed = std::move(taken)](Result<protocol::Reply>&& reply) {
    const auto took =
        std::chrono::ceil<Meter::Micros>(std::chrono::steady_clock::now() - timed->timing.start);
    if (timed->meter != nullptr) timed->meter->end(timed->timing, took, !reply);
    if (timed->sample) {
      timed->sample->duration = took;
      if (const auto* rows = reply ? std::get_if<protocol::Rows>(&reply->result) : nullptr)
        timed->sample->rows = rows->count;
      environment.statements->record(std::move(*timed->sample));
    }
    timed->done(std::move(reply));
  };
}

/// A statement that a client wants to run.
struct Wanted {
  PlannedPtr planned;
  /// False if it is not known yet that the client may.
  bool is_approved = false;
};

}  // namespace

class Engine::Runner {
 public:
  explicit Runner(Environment below) : environment(std::move(below)) { environment.hasher = &hasher_; }

  Result<PlannedPtr> plan(std::string_view text, std::string_view keyspace) const {
    TRY(PartCount(environment).add_tokens(text));
    return plan_statement(std::make_shared<const cql::Parsed>(TRY(cql::parse(text))), keyspace,
                          *environment.backend.schema(), environment, listener);
  }

  Result<protocol::Reply> prepare(std::string_view text, std::string_view keyspace) {
    const PlannedPtr planned = TRY(plan(text, keyspace));
    if (const auto* about_roles = std::get_if<cql::AccessStatement>(&planned->parsed->statement);
        about_roles != nullptr && about_roles->password() != nullptr)
      return invalid("A statement with a password cannot be prepared, since that would keep the password");
    const Bytes id =
        md5(std::string(names_its_keyspaces(planned->parsed->statement) ? "" : keyspace).append(text));
    TRY(cache_.insert(id, planned, text.size()));
    const Plan& made = *planned->plan;
    return protocol::Reply{protocol::Prepared{id, planned->markers, made.partition_key_markers,
                                              made.columns ? made.columns : protocol::make_columns({})}};
  }

  Result<Wanted> find_unprepared(std::string_view text, std::string_view keyspace) const {
    return Wanted{TRY(plan(text, keyspace))};
  }

  /// Its plan and its client's rights depend on nothing but the schema, so each thread checks them once for
  /// each version of that.
  Result<Wanted> find_prepared(BytesView id, const Client& client) {
    const schema::SchemaPtr schema = environment.backend.schema();
    if (PlannedPtr known = cache_.find_approved(id, schema, client.identity))
      return Wanted{std::move(known), true};
    const PlannedPtr planned = TRY(current_plan(id, *schema));
    const bool is_approved =
        access::authorize(planned->parsed->statement, planned->keyspace, client.identity, *schema)
            .has_value();
    if (is_approved) cache_.note_approved(id, planned, schema, client.identity);
    return Wanted{planned, is_approved};
  }

  /// A statement is planned afresh, unseen, when its tables change in a way that its client need not know.
  Result<PlannedPtr> current_plan(BytesView id, const schema::Schema& schema) {
    PlannedPtr planned = cache_.find(id);
    const auto current = [&](const schema::TablePtr& table) {
      return schema.find_table(table->keyspace, table->name);
    };
    if (planned && std::ranges::equal(planned->plan->tables, planned->plan->tables, {}, {}, current))
      return planned;
    const auto keeps_shape = [&](const schema::TablePtr& table) {
      return current(table) && schema::same_shape(*table, *current(table));
    };
    if (planned) {
      planned = std::ranges::all_of(planned->plan->tables, keeps_shape)
                    ? plan_statement(planned->parsed, planned->keyspace, schema, environment, listener)
                          .value_or(nullptr)
                    : nullptr;
      cache_.replace(id, planned);
    }
    if (planned) return planned;
    return fail_with(
        ErrorCode::kUnprepared,
        fmt::format("Prepared query with ID {} not found (either the query was not prepared on this host, "
                    "or its table has changed, or too many queries were prepared and it was evicted)",
                    to_hex(id)),
        {.statement_id = Bytes(id)});
  }

  Result<> authorize(const Wanted& wanted, const Client& client) const {
    const Planned& planned = *wanted.planned;
    const cql::Statement& statement = planned.parsed->statement;
    if (wanted.is_approved || access::is_exempt(statement, client.identity)) return {};
    return access::authorize(statement, planned.keyspace, client.identity, *environment.backend.schema());
  }

  void run(Result<Wanted> found, bool was_prepared, const Client& client,
           const protocol::QueryOptions& options, Done&& done) const {
    if (!found) return done(Failure(std::move(found).error()));
    const Planned& planned = *found->planned;
    if (Result<> allowed = authorize(*found, client); !allowed)
      return done(Failure(std::move(allowed).error()));
    time_statement(found->planned, {}, draw_sample(planned, environment), environment, done);
    std::vector<protocol::BoundValue> named;
    const Result<> checked = [&]() -> Result<> {
      if (!options.names.empty()) return named = TRY(in_marker_order(planned, options)), Result<>();
      return check_value_count(planned, options.values.size(),
                               was_prepared ? "there" : "Invalid amount of bind variables: there");
    }();
    if (!checked) return done(Failure(checked.error()));
    const std::span<const protocol::BoundValue> values =
        options.names.empty() ? options.values : std::as_const(named);
    if (Result<> fits = PartCount(environment).add_elements(planned, values); !fits)
      return done(Failure(std::move(fits).error()));
    planned.plan->run({environment, client, options, values}, std::move(done));
  }

  Result<std::vector<BatchEntry>> batch_entries(const protocol::Batch& batch, const Client& client) {
    std::vector<BatchEntry> entries;
    entries.reserve(batch.entries.size());
    PartCount parts(environment);
    Wanted wanted;
    std::optional<BytesView> last_id;
    for (const protocol::Batch::Entry& entry : batch.entries) {
      // Most batches repeat one prepared statement.
      const bool repeats = entry.prepared && entry.text_or_id == last_id;
      last_id = entry.prepared ? std::optional<BytesView>(entry.text_or_id) : std::nullopt;
      if (!entry.prepared) TRY(parts.add_tokens(entry.text_or_id));
      if (!repeats) {
        wanted = TRY(entry.prepared ? find_prepared(entry.text_or_id, client)
                                    : find_unprepared(entry.text_or_id,
                                                      keyspace_in_force(batch.options.keyspace, client)));
      }
      const Planned& planned = *wanted.planned;
      TRY(check_value_count(planned, entry.values.size(), "There"));
      TRY(parts.add_elements(planned, entry.values));
      WritePlan::Ptr write(wanted.planned, dynamic_cast<const WritePlan*>(planned.plan.get()));
      if (!write)
        return invalid("Invalid statement in batch: only UPDATE, INSERT and DELETE statements are allowed.");
      if (!repeats) TRY(authorize(wanted, client));
      entries.push_back({std::move(write), entry.values});
    }
    return entries;
  }

  Environment environment;
  SchemaListener listener;

 private:
  static constexpr std::size_t kMostPasswordsWaiting = 128;

  PreparedCache cache_{environment.memory.prepared_statements()};
  /// Apart from that of logins, so that a flood of those cannot keep a password from being changed.
  access::Hasher hasher_{1, kMostPasswordsWaiting};
};

Engine::Engine(Environment environment) : runner_(std::make_unique<Runner>(std::move(environment))) {}
Engine::~Engine() = default;

void Engine::on_schema_change(SchemaListener listener) {
  runner_->listener = std::move(listener);
}

void Engine::run(const Client& client, const protocol::Query& query, bool is_traced, Done done) {
  if (is_traced) {
    done = traced(std::move(done), "Execute CQL3 query", trace_parameters(query.options, query.text), client,
                  runner_->environment);
  }
  runner_->run(runner_->find_unprepared(query.text, keyspace_in_force(query.options.keyspace, client)), false,
               client, query.options, std::move(done));
}

void Engine::run(const Client& client, const protocol::Prepare& prepare, bool is_traced, Done done) {
  if (is_traced) {
    done = traced(std::move(done), "Preparing CQL3 query", trace_parameters({}, prepare.text), client,
                  runner_->environment);
  }
  done(runner_->prepare(prepare.text, keyspace_in_force(prepare.keyspace, client)));
}

void Engine::run(const Client& client, const protocol::Execute& execute, bool is_traced, Done done) {
  if (is_traced) {
    done = traced(std::move(done), "Execute CQL3 prepared query", trace_parameters(execute.options), client,
                  runner_->environment);
  }
  runner_->run(runner_->find_prepared(execute.id, client), true, client, execute.options, std::move(done));
}

void Engine::run(const Client& client, const protocol::Batch& batch, bool is_traced, Done done) {
  if (is_traced) {
    done = traced(std::move(done), "Execute batch of CQL3 queries", trace_parameters(batch.options), client,
                  runner_->environment);
  }
  const auto entries = runner_->batch_entries(batch, client);
  if (!entries) return done(Failure(entries.error()));
  time_statement(nullptr, *entries, draw_sample(*entries, runner_->environment), runner_->environment, done);
  run_batch(static_cast<cql::Batch::Kind>(batch.kind), *entries,
            {runner_->environment, client, batch.options, {}}, std::move(done));
}

}  // namespace sibila::query
