#include "design/caveats.h"

#include <set>

#include "base/text.h"
#include "design/model/lists.h"

namespace sibila::design {
namespace {

class Caveats {
 public:
  explicit Caveats(Design& design) : design_(design) {}

  void add() {
    for (const Table& table : design_.tables) {
      if (!table.question.empty())
        design_.findings.push_back(
            {Finding::Kind::kQuestion, table.queries.front()->place, table.name, table.question});
      for (const Column& column : table.columns) add_for_column(table, column);
      if (table.kind == Table::Kind::kCopy) add_for_expiry(table);
    }
    for (const Served& served : design_.served) add_for_query(served);
    for (const SourceTable& source : design_.model.tables) {
      if (design_.model.has_views) {
        add_for_base(source);
      } else {
        add_for_source(source);
      }
    }
    if (!design_.model.has_selects) {
      design_.findings.push_back(
          {Finding::Kind::kQuestion, design_.model.tables.front().place, "",
           "What does the application ask? Tables are designed from its SELECTs, and the input has none."});
    }
  }

 private:
  void note(const Place& place, const std::string& subject, std::string message) {
    if (said_.insert(subject + message).second)
      design_.findings.push_back({Finding::Kind::kNote, place, subject, std::move(message)});
  }

  void add_for_column(const Table& table, const Column& column) {
    for (const Term& copied : parts({column.term}, Op::kColumn)) {
      const SourceTable& source = table.rows.table_at(copied.row);
      const SourceType& type = source.find(copied.text)->type;
      stored_.emplace(&source, copied.text);
      if (!type.caveat.empty())
        note(source.place, source.name, fmt::format("{}: {}.", copied.text, type.caveat));
      if (column.role == Role::kPartition && column.term.type == "decimal") {
        note(source.place, source.name,
             fmt::format("{}: 1.5 and 1.50 are different partitions, so always give it the same scale.",
                         copied.text));
      }
      if (type.cql == "timestamp" && has(source.key, copied.text)) {
        note(source.place, source.name,
             fmt::format("{}: CQL keeps milliseconds, so rows whose keys differ by less become one.",
                         copied.text));
      }
    }
  }

  void add_for_expiry(const Table& table) {
    const Place& place = table.queries.front()->place;
    if (table.is_counters && table.rows.root->keep_seconds > 0) {
      note(place, table.name,
           fmt::format("Counters cannot expire, so they go on counting rows of {} that have.",
                       table.rows.root->name));
    }
    for (const Join& join : table.rows.joins) {
      if (join.table->keep_seconds > 0)
        note(place, table.name,
             fmt::format("What it copies from {} stays when that row expires.", join.table->name));
    }
  }

  void add_for_query(const Served& served) {
    const Query& query = *served.query;
    if (query.bucket && !served.table->bucket) {
      design_.findings.push_back(
          {Finding::Kind::kUnhandled, query.place, query.name,
           "Its `-- bucket:` is not used: there are no rows in a partition to cut by a time."});
    }
    if (query.bucket_column && served.table->bucket &&
        !has(parts({*served.table->bucket}, Op::kColumn), *query.bucket_column)) {
      design_.findings.push_back(
          {Finding::Kind::kUnhandled, query.place, query.name,
           fmt::format("Its buckets are not of {}, which does not divide the rows that it asks for.",
                       query.bucket_column->text)});
    }
    if (!served.reading.is_walk_in_order)
      note(query.place, query.name, "Its order is not that of the buckets, so it reads every one of them.");
    Terms sorted = query.range;
    for (const Sort& sort : query.order) sorted.push_back(sort.term);
    if (find_by(sorted, "uuid", &Term::type))
      note(query.place, query.name,
           "CQL sorts UUIDs by their version first, and those of version 1 by their time.");
  }

  void add_for_base(const SourceTable& source) {
    // A partition is left with no columns, since its rows are its table's.
    if (source.column_names().empty()) return;
    if (source.key.empty()) {
      design_.findings.push_back({Finding::Kind::kUnhandled,
                                  source.place,
                                  source.name,
                                  "Nothing tells two of its rows apart, so it has no table.",
                                  {"Give it a primary key."}});
      return;
    }
    Names unkept;
    for (const Names& unique : source.uniques) {
      if (!has_all(unique, source.key)) add_once(unkept, fmt::format("UNIQUE ({})", join(unique)));
    }
    for (const ForeignKey& key : source.foreign_keys)
      add_once(unkept, fmt::format("the reference to {}", key.parent->name));
    for (const WriteRule& rule : source.rules) add_once(unkept, rule.what);
    if (!unkept.empty())
      note(source.place, source.name, fmt::format("One statement does not keep {}.", listed(unkept)));
  }

  void add_for_source(const SourceTable& source) {
    Names dropped = without(source.column_names(), source.key);
    std::erase_if(dropped, [&](const std::string& name) { return stored_.contains({&source, name}); });
    const auto next = stored_.lower_bound({&source, ""});
    if (next == stored_.end() || next->first != &source) {
      if (!design_.tables.empty() && !source.columns.empty())
        note(source.place, source.name, "No query selects from it, so it is not stored.");
    } else if (!dropped.empty()) {
      note(source.place, source.name,
           fmt::format("Not stored, since no query selects it: {}.", listed(dropped)));
    }
  }

  Design& design_;
  std::set<std::string> said_;
  std::set<std::pair<const SourceTable*, std::string>> stored_;
};

}  // namespace

void add_caveats(Design& design) {
  Caveats(design).add();
}

}  // namespace sibila::design
