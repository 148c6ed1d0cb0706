#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "sibila/consistency.h"
#include "sibila/result.h"
#include "sibila/value.h"

namespace sibila {
namespace session {
struct Access;
struct Preparation;
}  // namespace session

/// How one statement runs. What is left empty comes from the session's Options.
struct StatementOptions {
  std::optional<Consistency> consistency;
  /// For the condition of a conditional write: kSerial or kLocalSerial.
  std::optional<Consistency> serial_consistency;
  /// The wait for each page, retries included.
  std::optional<std::chrono::milliseconds> timeout;
  /// Says that running it twice does no harm, so that it may be sent again when its fate is unknown. Never
  /// true of counter updates, list appends, conditions or now(). A SELECT needs no such mark.
  bool idempotent = false;
  /// The write time. By default, the moment of submission, so that a session's writes keep their order.
  std::optional<std::chrono::sys_time<std::chrono::microseconds>> write_time;
  /// With 0, the result holds every row. Otherwise it is one page, of at most this many rows.
  std::int32_t page_size = 0;
  /// Where the page starts: Rows::paging_state() of the page before it.
  std::string paging_state;
  /// Asks the database to keep a trace, which Rows::trace_id() names.
  bool traced = false;
};

enum class BatchKind : std::uint8_t { kLogged, kUnlogged, kCounter };

/// Something to run: CQL text, a prepared statement with its values, or a batch. It owns its contents.
class Statement {
 public:
  /// Text without markers. Values that come from users belong in Prepared::bind, never in the text.
  Statement(std::string cql, StatementOptions how = {}) : options(std::move(how)), text_(std::move(cql)) {}
  Statement(const char* cql, StatementOptions how = {}) : Statement(std::string(cql), std::move(how)) {}

  /// Several writes as one request, with one write time. The options of the `writes` are not used.
  static Statement batch(BatchKind kind, std::vector<Statement> writes, StatementOptions how = {});

  StatementOptions options;

 private:
  friend session::Access;

  std::string text_;
  std::shared_ptr<const session::Preparation> preparation_;
  std::string values_;
  std::optional<BatchKind> batch_kind_;
  std::vector<Statement> writes_;
  std::shared_ptr<const Error> refusal_;
};

/// A statement that the database has parsed. It is cheap to copy and safe to share between threads, and it
/// stays good across reconnections, restarts and ALTER. Use it with the Session that prepared it.
class Prepared {
 public:
  /// Not prepared yet: what it binds fails when it is run.
  Prepared() = default;

  /// Gives a value to each marker, in order. If the number of values is wrong, or one does not suit its
  /// marker's type, the Statement fails with kInvalid when it is run, and nothing is sent.
  template <typename... Values>
  Statement bind(Values&&... values) const {
    const std::array<Value, sizeof...(Values)> all{Value(std::forward<Values>(values))...};
    return bind_all(all);
  }
  Statement bind_all(std::span<const Value> values) const;

  /// The text that was prepared.
  const std::string& cql() const;

 private:
  friend session::Access;

  std::shared_ptr<const session::Preparation> preparation_;
  StatementOptions options_;
};

}  // namespace sibila
