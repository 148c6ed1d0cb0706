#pragma once

#include <atomic>

#include "base/published.h"
#include "protocol/messages.h"
#include "sibila/session.h"

/// The insides of the public classes, for the library's own code.
namespace sibila::session {

struct Preparation {
  std::string text;
  std::string keyspace;  ///< The current one when it was prepared.
  /// The server's latest description; replaced when it is prepared again.
  mutable Published<protocol::Prepared> described;
  std::optional<Seconds> now;  ///< See Access::as_of().
  /// Whether it is known to write nothing.
  bool is_query = false;
};

struct Answer {
  protocol::Rows rows;
  std::vector<std::size_t> cell_starts;  ///< Row by row, in `rows.data`.
  std::vector<std::string> warnings;
  std::optional<Bytes> trace_id;

  std::span<const protocol::ColumnSpec> columns() const;
  std::optional<BytesView> cell(std::size_t row, std::size_t column) const;
};

struct Access {
  static Session make_session(std::unique_ptr<Dispatcher> dispatcher);
  static Prepared make_prepared(std::shared_ptr<const Preparation> preparation, StatementOptions options);
  static Statement bind(std::shared_ptr<const Preparation> preparation, StatementOptions options,
                        std::span<const Value> values);
  /// `values` has one for each marker, framed as append_value() does it. Only the database checks them.
  static Statement bind_encoded(const Prepared& prepared, Bytes values);
  /// The same SELECT, for which what expires by `now` has expired. Only version 5 of the protocol carries
  /// that.
  static Prepared as_of(const Prepared& select, Seconds now);
  static bool can_run_as_of(const Prepared& select);
  static Rows make_rows(protocol::Reply reply);

  static const Answer& answer(const Rows& rows);
  static protocol::Prepared description(const Prepared& prepared) {
    return *prepared.preparation_->described.load();
  }
  static const std::string& text(const Statement& statement) { return statement.text_; }
  static const Preparation* preparation(const Statement& statement) { return statement.preparation_.get(); }
  /// Views of the statement's own memory.
  static std::vector<protocol::BoundValue> values(const Statement& statement);
  static std::size_t values_size(const Statement& statement) { return statement.values_.size(); }
  static std::optional<BatchKind> batch_kind(const Statement& statement) { return statement.batch_kind_; }
  static std::span<const Statement> writes(const Statement& statement) { return statement.writes_; }
  static const Error* refusal(const Statement& statement) { return statement.refusal_.get(); }
};

}  // namespace sibila::session
