#include "node/system/test_controls.h"

#include "node/system/tables.h"
#include "ring/consistency.h"
#include "types/scalar.h"

namespace sibila::node {
namespace {

/// The longest TTL.
constexpr Seconds kLongestAdvance = Seconds{20} * 365 * 24 * 3600;

void control_test(SystemState& state, const InsertedRow& row, Completion<> done) {
  if (!state.test_controls) return done(invalid("The server was not started with --test-controls"));
  const BytesView amount = row.value("amount");
  if (amount.empty()) return done(invalid("A test control needs an amount"));
  done(state.test_controls->act(row.partition_key(), types::decode_integer(amount)));
}

}  // namespace

Result<> TestControls::act(std::string_view action, std::int64_t amount) {
  if (action != "advance_clock" && action != "time_out" && action != "unavailable")
    return invalid("The actions are advance_clock, time_out and unavailable");
  if (amount < 0) return invalid("The amount cannot be negative");
  if (action == "advance_clock") {
    if (amount > kLongestAdvance)
      return invalid("The clock moves by at most {} seconds at a time", kLongestAdvance);
    clock_.skip_seconds(amount);
    return {};
  }
  const std::lock_guard lock(mutex_);
  failures_left_ = amount;
  times_out_ = action == "time_out";
  return {};
}

Result<> TestControls::admit(Request request, Consistency level) {
  const std::lock_guard lock(mutex_);
  if (failures_left_ == 0) return {};
  --failures_left_;
  ErrorDetails details{.consistency = level, .required = 1, .received = 0};
  if (!times_out_) {
    return fail_with(ErrorCode::kUnavailable,
                     fmt::format("Cannot achieve consistency level {}, as system.test_controls asked",
                                 ring::name_of(level)),
                     details);
  }
  details.write_type = request == Request::kConditionalWrite ? "CAS" : "SIMPLE";
  return fail_with(request == Request::kRead ? ErrorCode::kReadTimeout : ErrorCode::kWriteTimeout,
                   "Operation timed out, as system.test_controls asked", details);
}

std::vector<VirtualTable> test_control_tables() {
  return {
      {.keyspace = "system",
       .name = "test_controls",
       .definition = R"(
         (action text PRIMARY KEY, amount bigint)
         WITH comment = 'with --test-controls, insert a row to move the clock on or to make requests fail')",
       .audience = Audience::kSuperusers,
       .insert = control_test},
  };
}

}  // namespace sibila::node
