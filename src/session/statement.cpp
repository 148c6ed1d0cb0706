#include "sibila/statement.h"

#include "protocol/notation.h"
#include "session/access.h"
#include "session/value_codec.h"

namespace sibila {
namespace session {
namespace {

Result<> encode_values(Bytes& out, const Preparation* preparation, std::span<const Value> values) {
  if (preparation == nullptr) return invalid("The statement has not been prepared");
  const auto described = preparation->described.load();
  if (values.size() != described->markers.size()) {
    return invalid("The statement has {} markers, but {} values were bound", described->markers.size(),
                   values.size());
  }
  out.reserve(values.size() * 16);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const protocol::ColumnSpec& marker = described->markers[i];
    const Result<> encoded = append_encoded(out, *marker.type, values[i]);
    if (!encoded) return invalid("Value {} ({}): {}", i + 1, marker.name, encoded.error().message);
  }
  return {};
}

}  // namespace

Prepared Access::make_prepared(std::shared_ptr<const Preparation> preparation, StatementOptions options) {
  Prepared prepared;
  prepared.preparation_ = std::move(preparation);
  prepared.options_ = std::move(options);
  return prepared;
}

Statement Access::bind(std::shared_ptr<const Preparation> preparation, StatementOptions options,
                       std::span<const Value> values) {
  Statement statement(std::string(), std::move(options));
  statement.preparation_ = std::move(preparation);
  if (Result<> encoded = encode_values(statement.values_, statement.preparation_.get(), values); !encoded) {
    statement.refusal_ = std::make_shared<const Error>(std::move(encoded).error());
  }
  return statement;
}

Statement Access::bind_encoded(const Prepared& prepared, Bytes values) {
  Statement statement(std::string(), prepared.options_);
  statement.preparation_ = prepared.preparation_;
  statement.values_ = std::move(values);
  return statement;
}

Prepared Access::as_of(const Prepared& select, Seconds now) {
  const Preparation& own = *select.preparation_;
  const auto timed = std::make_shared<Preparation>(own.text, own.keyspace);
  timed->described.store(own.described.load());
  timed->now = now;
  timed->is_query = true;
  return make_prepared(timed, select.options_);
}

bool Access::can_run_as_of(const Prepared& select) {
  return !select.preparation_->described.load()->columns->id.empty();  // It came with version 5 too.
}

std::vector<protocol::BoundValue> Access::values(const Statement& statement) {
  using State = protocol::BoundValue::State;
  std::vector<protocol::BoundValue> all;
  all.reserve(statement.values_.size() / 8);
  for (ByteReader in(statement.values_); !in.at_end();) {
    const std::int32_t size = protocol::take_int(in);
    all.push_back(size >= 0 ? protocol::BoundValue{in.take(size)}
                            : protocol::BoundValue{{}, size == -1 ? State::kNull : State::kUnset});
  }
  return all;
}

}  // namespace session

Statement Statement::batch(BatchKind kind, std::vector<Statement> writes, StatementOptions how) {
  Statement whole(std::string(), std::move(how));
  whole.batch_kind_ = kind;
  whole.writes_ = std::move(writes);
  for (const Statement& write : whole.writes_) {
    if (write.batch_kind_)
      whole.refusal_ = std::make_shared<const Error>(invalid("A batch cannot hold another batch").error());
    if (!whole.refusal_) whole.refusal_ = write.refusal_;
  }
  if (whole.writes_.size() > protocol::kMaxShort) {
    whole.refusal_ = std::make_shared<const Error>(
        invalid("A batch may hold at most {} statements", protocol::kMaxShort).error());
  }
  return whole;
}

Statement Prepared::bind_all(std::span<const Value> values) const {
  return session::Access::bind(counted_by_this_thread(preparation_), options_, values);
}

const std::string& Prepared::cql() const {
  static const std::string none;
  return preparation_ ? preparation_->text : none;
}

}  // namespace sibila
