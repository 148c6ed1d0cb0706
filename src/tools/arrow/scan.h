#pragma once

#include <stop_token>

#include "tools/arrow/batcher.h"
#include "tools/arrow/request.h"

namespace sibila::tools::arrow {

/// The reading that a request asks for. The session must outlive it.
class Scan {
 public:
  static Result<Scan> prepare(Session& session, const Request& request, const Settings& settings);

  std::span<const Field> fields() const { return fields_; }
  /// A table's token ranges call `sink` from several threads, in no order. A SELECT's rows keep theirs.
  Result<> run(const BatchSink& sink) const;

 private:
  Scan(Session& session, std::string subject, Prepared select, bool is_by_range, const Settings& settings);

  static Result<Scan> of_table(Session& session, const Request& request, const Settings& settings);
  static Result<Scan> of_query(Session& session, const Request& request, const Settings& settings);
  Result<> read(Statement select, const BatchSink& sink, const std::stop_token& stop) const;

  Session& session_;
  std::string subject_;  ///< What an error calls it.
  Prepared select_;
  bool is_by_range_;  ///< Whether the SELECT takes a first and a last token.
  std::size_t jobs_;
  std::vector<Field> fields_;
};

}  // namespace sibila::tools::arrow
