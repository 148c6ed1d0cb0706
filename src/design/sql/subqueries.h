#pragma once

#include "design/sql/statement_reader.h"

namespace sibila::design {

class QueryReader;

/// The row that a subquery stands beside.
struct OuterRow {
  /// Whether a reference that the subquery cannot resolve is to a column of this row, or of one further out.
  std::function<bool(Node)> has_column;
  /// The column as the procedure has it, or else a stop.
  std::function<Result<Term>(Node)> read_column;
};

/// Those of one statement. Each is a query with tables of its own, and its answer is a parameter of the
/// statement. One that names the outer row is correlated, and is asked again for each row.
class Subqueries {
 public:
  /// `depth` is the number of statements that `reader`'s stands in.
  Subqueries(StatementReader& reader, OuterRow row, int depth);
  Subqueries(const Subqueries&) = delete;
  Subqueries& operator=(const Subqueries&) = delete;
  ~Subqueries();

  /// Of (SELECT ...) or EXISTS (SELECT ...).
  Result<Term> read_value(Node link);
  /// What a key column of that type is compared with: one value, or the list of an IN.
  Result<Term> read_key(Node link, const std::string& type, bool needs_order);
  /// Whether a key column of that type can be given a value that was read, as one of type `read`.
  Result<> check_key(Node where, const std::string& type, const std::string& read);
  /// Whether CQL compares the answers among `terms` as SQL does.
  Result<> check_comparable(Node where, const Terms& terms, bool needs_order);
  /// The columns that the answers among `terms` are made of.
  std::vector<const SourceColumn*> sources_of(const Terms& terms) const;

  bool is_empty() const { return all_.empty(); }
  bool has_correlated() const;
  bool gives_any(const Terms& terms) const { return !among(terms).empty(); }

  /// Adds their queries to the model, and gives the steps that ask those which are not correlated.
  std::vector<Step> add_to_model(Names& names);
  /// After that: the steps that ask the correlated ones among `terms`.
  std::vector<Step> asks_for_each_row(const Terms& terms) const;

 private:
  struct Subquery {
    std::unique_ptr<QueryReader> reader;
    Term parameter;
    Step ask;

    bool is_correlated() const { return !ask.values.empty(); }
  };

  Result<const Subquery*> read(Node link);
  /// Those whose answers the terms use.
  std::vector<const Subquery*> among(const Terms& terms) const;

  StatementReader& reader_;
  OuterRow row_;
  int depth_;
  /// By their offsets, and by their trees, since a rewriting may make several of one text. A condition may be
  /// tried several ways, and its subquery is read once.
  std::map<std::pair<std::size_t, std::string>, Subquery> all_;
};

}  // namespace sibila::design
