// A view's terms, in CQL. A condition is true or false to the designer, but may also be unknown in a view's
// WHERE, and null in its selectors. So each is written to be true just where the designer's is.
#include "design/tables/view_select.h"

#include <array>
#include <map>

#include "base/text.h"
#include "cql/identifier.h"
#include "design/model/lists.h"
#include "design/model/postgres_value.h"
#include "types/literal.h"

namespace sibila::design {
namespace {

Result<std::string> cql_literal(const Term& value) {
  const types::TypePtr type = cql_type(value.type);
  const Result<Bytes> bytes = from_postgres(*type, value.text);
  if (!bytes) return invalid("A view cannot hold its constant: {}.", bytes.error().message);
  return types::to_literal(*type, *bytes);
}

std::string duration_literal(const Period& period) {
  // In the order of Period::Unit.
  constexpr std::array kSuffixes{"s", "m", "h", "d", "w", "mo", "y"};
  return fmt::format("{}{}", period.length, kSuffixes.at(static_cast<std::size_t>(period.unit)));
}

/// The type in which two values are compared.
std::string comparison_type(const Term& a, const Term& b) {
  constexpr std::array<std::string_view, 8> kWidening{"smallint", "int",    "bigint", "decimal",
                                                      "float",    "double", "date",   "timestamp"};
  return std::ranges::find(kWidening, a.type) < std::ranges::find(kWidening, b.type) ? b.type : a.type;
}

bool is_pattern_match(const Term& comparison) {
  return comparison.text.ends_with("like");
}

/// A list that starts on the line of its keyword, and goes on to further lines if it is long.
std::string clause(std::string_view keyword, const Names& items, std::string_view separator) {
  constexpr std::size_t kWidth = 104;
  std::string text = fmt::format("  {}", keyword);
  std::size_t line_start = 0;
  for (const std::string& item : items) {
    if (&item != &items.front()) text += separator;
    if (&item != &items.front() && text.size() - line_start + item.size() > kWidth) {
      line_start = text.size();
      text += "\n   ";
    }
    text += " " + item;
  }
  return text;
}

class ViewWriter {
 public:
  explicit ViewWriter(const Table& view) : view_(view), rows_(view.rows) {
    if (rows_.joins.empty()) return;
    Names taken;
    const auto give_alias = [&](const std::string& path) {
      const std::string initial = rows_.table_at(path).base_name.substr(0, 1);
      aliases_[path] = cql::quote_if_needed(taken.emplace_back(unused_name(initial, taken)));
    };
    give_alias("");
    for (const Join& join : rows_.joins) give_alias(join.path);
  }

  Result<std::string> write() const {
    Names selectors;
    for (const Column& column : view_.columns) {
      const bool keeps_name = column.term.op == Op::kColumn && column.term.text == column.name;
      selectors.push_back(TRY(selector(column.term)) + (keeps_name ? "" : " AS " + column.cql()));
    }
    Names lines{clause("SELECT", selectors, ","), "  FROM " + relation("")};
    for (const Join& join : rows_.joins) lines.push_back(join_clause(join));
    Names conditions;
    for (const Term& one : rows_.conditions) {
      if (!is_implied(one)) conditions.push_back(TRY(condition(one)));
    }
    if (!conditions.empty()) lines.push_back(clause("WHERE", conditions, " AND"));
    if (view_.is_counters) lines.push_back(clause("GROUP BY", mapped(view_.key(), &Column::cql), ","));
    return join(lines, "\n");
  }

 private:
  std::string relation(const std::string& path) const {
    const std::string name = cql::quote_if_needed(rows_.table_at(path).base_name);
    return aliases_.empty() ? name : name + " " + aliases_.at(path);
  }

  std::string column(const Term& term) const {
    return (aliases_.empty() ? "" : aliases_.at(term.row) + ".") + Column{term.text}.cql();
  }

  bool is_inner(const Join& join) const {
    return !rows_.may_be_null(join.table->term(join.path, join.to[0]));
  }

  std::string join_clause(const Join& join) const {
    const Terms from = rows_.from_terms(join);
    Names equations;
    for (std::size_t i = 0; i < from.size(); ++i)
      equations.push_back(column(join.table->term(join.path, join.to[i])) + " = " + column(from[i]));
    return fmt::format("  {}JOIN {} ON {}", is_inner(join) ? "" : "LEFT ", relation(join.path),
                       sibila::join(equations, " AND "));
  }

  /// Whether it only says that a column of the key, or of an inner join, is not null.
  bool is_implied(const Term& test) const {
    if (test.op != Op::kNot || test.of[0].op != Op::kIsNull) return false;
    const Term& value = test.of[0].of[0];
    const auto joins_by_it = [&](const Join& join) {
      return is_inner(join) &&
             (has(rows_.from_terms(join), value) || has(join.table->terms(join.path, join.to), value));
    };
    return has(mapped(view_.key(), &Column::term), value) || std::ranges::any_of(rows_.joins, joins_by_it);
  }

  Result<std::string> condition(const Term& test) const {
    if (test.op == Op::kIsNull) return TRY(selector(test.of[0])) + " IS NULL";
    if (test.op == Op::kNot && test.of[0].op == Op::kIsNull)
      return TRY(selector(test.of[0].of[0])) + " IS NOT NULL";
    if ((test.op == Op::kAnd || test.op == Op::kOr) && !test.of.empty()) {
      Names operands;
      for (const Term& operand : test.of) operands.push_back(TRY(condition(operand)));
      return "(" + join(operands, test.op == Op::kAnd ? " AND " : " OR ") + ")";
    }
    if (test.op != Op::kCompare) return TRY(truth(test)) + " = true";
    const bool is_mirrored = test.of[0].op == Op::kConstant && !is_pattern_match(test);
    const Term& value = test.of[is_mirrored ? 1 : 0];
    const Term& given = test.of[is_mirrored ? 0 : 1];
    if (given.op != Op::kConstant) return TRY(truth(test)) + " = true";
    const std::string left = TRY(selector_as(value, given.type));
    const std::string right = TRY(cql_literal(given));
    if (is_pattern_match(test))
      return fmt::format("{}({} LIKE {})", test.text == "like" ? "" : "NOT ", left, right);
    std::string sign = test.text == "<>" ? "!=" : test.text;
    if (is_mirrored && (sign[0] == '<' || sign[0] == '>')) sign[0] = sign[0] == '<' ? '>' : '<';
    return fmt::format("{} {} {}", left, sign, right);
  }

  /// A selector that is true where the condition holds, and false or null elsewhere.
  Result<std::string> truth(const Term& test) const {
    if (test.op == Op::kIsNull) return selector(test);
    if (test.op == Op::kCompare) return comparison(test);
    if (test.op == Op::kNot) return fmt::format("if_else({}, false, true)", TRY(truth(test.of[0])));
    if (test.of.empty()) return fmt::format("(boolean){}", test.is_true());
    std::string rest = TRY(truth(test.of.back()));
    for (std::size_t i = test.of.size() - 1; i-- > 0;) {
      const std::string first = TRY(truth(test.of[i]));
      rest = test.op == Op::kAnd ? fmt::format("if_else({}, {}, false)", first, rest)
                                 : fmt::format("if_else({}, true, {})", first, rest);
    }
    return rest;
  }

  Result<std::string> comparison(const Term& test) const {
    if (is_pattern_match(test))
      return invalid("A view matches a pattern only in its WHERE, and only a constant one.");
    const std::string type = comparison_type(test.of[0], test.of[1]);
    std::string left = TRY(selector_as(test.of[0], type));
    std::string right = TRY(selector_as(test.of[1], type));
    const std::string& sign = test.text;
    if (sign == ">" || sign == "<=") std::swap(left, right);
    const std::string call =
        fmt::format("{}({}, {})", sign == "=" || sign == "<>" ? "is_equal" : "is_less", left, right);
    return sign.size() == 1 ? call : fmt::format("is_equal({}, false)", call);
  }

  Result<std::string> selector_as(const Term& term, const std::string& type) const {
    const std::string text = TRY(selector(term));
    return term.type == type ? text : fmt::format("CAST({} AS {})", text, type);
  }

  Result<std::string> selector(const Term& term) const {
    switch (term.op) {
      case Op::kNull: return "null";
      case Op::kColumn: return column(term);
      case Op::kConstant: return fmt::format("({}){}", term.type, TRY(cql_literal(term)));
      case Op::kLower: return fmt::format("lower({})", TRY(selector(term.of[0])));
      case Op::kIsNull: return fmt::format("is_null({})", TRY(selector(term.of[0])));
      case Op::kPeriod: return period_start(term);
      case Op::kTotal: return total(term);
      case Op::kShard: {
        Names values;
        for (const Term& value : term.of) values.push_back(TRY(selector(value)));
        return fmt::format("hash_shard({}, {})", term.number, join(values));
      }
      case Op::kIf:
        if (term.of[0] == is_null(term.of[2]))
          return fmt::format("coalesce({}, {})", TRY(selector(term.of[2])), TRY(selector(term.of[1])));
        return fmt::format("if_else({}, {}, {})", TRY(truth(term.of[0])), TRY(selector(term.of[1])),
                           TRY(selector(term.of[2])));
      default: return invalid("A view cannot work out {}.", rows_.describe(term));
    }
  }

  Result<std::string> period_start(const Term& term) const {
    const Period& period = term.period;
    const std::string zone = quote(period.zone, '\'');
    std::string time = TRY(selector(term.of[0]));
    if (term.of[0].type == "date") {
      if (term.type != "date") time = fmt::format("to_timestamp({})", time);
    } else if (term.type == "date") {
      // Even in UTC, since to_date gives the next day for a time before 1970.
      time = fmt::format("day_in_zone({}, {})", time, zone);
    } else if (period.zone != "UTC") {
      time = fmt::format("time_in_zone({}, {})", time, zone);
    }
    const bool is_day = term.type == "date" && period.unit == Period::Unit::kDay && period.length == 1;
    return is_day ? time : fmt::format("time_bucket({}, {})", time, duration_literal(period));
  }

  Result<std::string> total(const Term& term) const {
    if (term == row_count()) return "count(*)";
    const Term& added = term.of[0];
    const Terms tested = parts({added}, Op::kIsNull);
    const Term one = constant("1", "bigint");
    if (tested.size() == 1 && added == choose(negation(tested[0]), one, constant("0", "bigint")))
      return fmt::format("count({})", TRY(selector(tested[0].of[0])));
    return fmt::format("{}({})", term.text.empty() ? "sum" : term.text, TRY(selector_as(added, term.type)));
  }

  const Table& view_;
  const RowSet& rows_;
  std::map<std::string, std::string> aliases_;  ///< By path. There are none without joins.
};

}  // namespace

Result<std::string> view_select(const Table& view) {
  return ViewWriter(view).write();
}

}  // namespace sibila::design
