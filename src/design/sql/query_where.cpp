// WHERE: what is compared with a parameter goes into the key, and what is not is applied when writing.
#include "design/model/lists.h"
#include "design/sql/expression.h"
#include "design/sql/query_reader.h"

namespace sibila::design {
namespace {

/// Whether it has a value that is known only when the query is asked.
bool is_given(Node side) {
  return std::ranges::any_of(members_of(side),
                             [](Node one) { return !mentions_column(one) && !is_literal(one); });
}

/// Whether it is made of the row's columns. Those in a subquery are that one's own.
bool is_of_row(Node side) {
  return std::ranges::any_of(members_of(side),
                             [](Node one) { return !one["SubLink"] && mentions_column(one); });
}

}  // namespace

bool depends_on_asking(Node condition) {
  if (mentions_subquery(condition)) return true;
  const Node fields = condition.fields();
  if (condition["BoolExpr"]) return std::ranges::any_of(fields["args"].items(), depends_on_asking);
  if (condition["A_Expr"]) return is_given(fields["rexpr"]) || (fields["lexpr"] && is_given(fields["lexpr"]));
  return parameter_name(condition) || (fields["arg"] && is_given(fields["arg"]));
}

Result<> QueryReader::read_condition(Node condition) {
  if (TRY(read_correlation(condition))) return {};
  if (const Node member = condition["SubLink"]["testexpr"]) {
    const Term attribute = TRY(read_attribute(member));
    return add_equality(condition,
                        {attribute, TRY(subqueries_.read_key(condition, attribute.type, false)), true});
  }
  if (mentions_subquery(condition) && !condition["A_Expr"]) {
    return refuse(condition,
                  "A key finds the rows that have a value. It cannot serve EXISTS, or NOT, of a subquery.",
                  {"Say which values the rows have, as IN of a subquery or as a join.",
                   "Add an equality that leads to a partition, and ask for rows rather than totals."});
  }
  if (!depends_on_asking(condition)) {
    add_each_once(query_.rows.conditions, conjuncts(TRY(read_filter(condition))));
    return {};
  }
  if (!mentions_column(condition)) {
    return refuse(condition, "It tests a parameter and no column, so no key can serve it.",
                  {"Test it in the application, and write one query for each outcome."});
  }
  if (condition["A_Expr"]) return read_restriction(condition);
  return refuse(condition,
                "A key finds the rows that have a value. It cannot serve NOT, or IS, of a parameter.",
                {"Say what the rows do have, with =, IN or a range.",
                 "Leave this condition out, and apply it to the answer in the application."});
}

/// A check of the owner, say, beside the primary key. In the key it would make a second copy of each row,
/// since the write plan must find the row by the primary key alone.
void QueryReader::set_filters_aside() {
  const SourceTable& root = *query_.rows.root;
  const bool is_found_by_key =
      model_.has_views || root.is_deleted_from || !root.updated_columns || !root.updated_columns->empty();
  const Terms key = root.terms("", root.key);
  if (!is_found_by_key || names_partition_ || !query_.range.empty() ||
      !has_all(mapped(query_.equalities, &Equality::attribute), key))
    return;
  std::erase_if(query_.equalities, [&](const Equality& equality) {
    const Term& attribute = equality.attribute;
    const bool is_filter =
        !equality.is_list && attribute.op == Op::kColumn && attribute.row.empty() && !has(key, attribute);
    if (is_filter) query_.filters.push_back(equality);
    return is_filter;
  });
}

Result<> QueryReader::read_restriction(Node condition) {
  const Node comparison = condition.fields();
  const std::string kind = comparison["kind"].text();
  std::string name = comparison["name"].last_name();
  Node left = comparison["lexpr"];
  Node right = comparison["rexpr"];
  if (kind == "AEXPR_OP" && comparisons().contains(name) && !is_of_row(left)) {
    std::swap(left, right);
    name = comparisons().at(name).mirrored;
  }
  if (!is_of_row(left) || is_of_row(right))
    return unhandled(condition, "A condition that has not a column on one side and values on the other");
  if (kind == "AEXPR_BETWEEN") {
    TRY(add_bound(left, ">=", members_of(right)[0]));
    return add_bound(left, "<=", members_of(right)[1]);
  }
  if (name == "=" && (kind == "AEXPR_IN" || kind == "AEXPR_OP_ANY"))
    return read_equality(condition, left, right, true);
  if (kind != "AEXPR_OP" || name == "<>" || !comparisons().contains(name)) {
    return refuse(condition,
                  "A key finds a value or a range of values. It cannot find all but one, or search in them.",
                  {"For a prefix, ask for a range: name >= $1 AND name < $2.",
                   "Leave this condition out, and apply it to the answer in the application.",
                   "For a search, keep a search engine beside the database."});
  }
  if (name != "=") return add_bound(left, name, right);
  const std::vector<Node> attributes = members_of(left);
  const std::vector<Node> values = members_of(right);
  if (attributes.size() != values.size())
    return unhandled(condition, "A comparison of rows of unlike lengths");
  for (std::size_t i = 0; i < attributes.size(); ++i)
    TRY(read_equality(condition, attributes[i], values[i], false));
  return {};
}

/// `side` ends the name of a bound that the application must work out, and is empty for an equality.
Result<Term> QueryReader::read_compared(Node value, const Term& attribute, const std::string& side) {
  if (value["SubLink"] && !value["SubLink"]["testexpr"])
    return subqueries_.read_key(value, attribute.type, !side.empty());
  if (mentions_subquery(value)) return unhandled(value, "A key that is worked out from a subquery");
  return read_given(value, attribute.type, query_.rows.source_of(attribute).name + side);
}

Result<> QueryReader::read_equality(Node comparison, Node left, Node values, bool is_list) {
  const Term attribute = TRY(read_attribute(left));
  if (!is_list) return add_equality(comparison, {attribute, TRY(read_compared(values, attribute, ""))});
  const std::vector<Node> members = members_of(values);
  const bool is_slice =
      !members.empty() && without_casts(members[0])["FuncCall"]["funcname"].last_name() == "slice";
  const bool is_spelled_out = (values["List"] && !is_slice) || without_casts(values)["A_ArrayExpr"];
  Term list = derive(Op::kList, "list<" + attribute.type + ">", {});
  if (is_spelled_out) {
    for (const Node member : members) list.of.push_back(TRY(read_compared(member, attribute, "")));
  } else if (members.empty() || mentions_subquery(values)) {
    return unhandled(values, "This kind of list");
  } else {
    list = read_given(members[0], list.type, query_.rows.source_of(attribute).name);
  }
  return add_equality(comparison, {attribute, list, true});
}

Result<> QueryReader::add_equality(Node comparison, Equality equality) {
  const Term& attribute = equality.attribute;
  TRY(check_key(comparison, attribute, false));
  if (find_by(query_.equalities, attribute, &Equality::attribute) || has(query_.range, attribute))
    return unhandled(comparison, "A second condition on a column that is compared by equality");
  query_.equalities.push_back(std::move(equality));
  return {};
}

Result<> QueryReader::add_bound(Node left, std::string comparison, Node right) {
  Terms attributes;
  for (const Node member : members_of(left)) {
    const Term attribute = TRY(read_attribute(member));
    TRY(check_key(left, attribute, true));
    if (find_by(query_.equalities, attribute, &Equality::attribute) || !add_once(attributes, attribute))
      return unhandled(left, "A second condition on a column that is compared by equality");
    if (attributes.size() > 1 && query_.rows.may_be_null(attribute))
      return unhandled(left, "A comparison of rows with a column that may be null");
  }
  if (!query_.range.empty() && query_.range != attributes) {
    const std::string first = query_.rows.describe(query_.range);
    const std::string second = query_.rows.describe(attributes);
    return refuse(
        left,
        fmt::format("Rows lie in one order, so there can be a range of {} or of {}, not both.", first,
                    second),
        {fmt::format("Keep the range of {}, and apply that of {} in the application.", first, second),
         "Store one of them in bands, and ask for a band by equality."});
  }
  const std::vector<Node> values = members_of(right);
  const bool is_repeated = std::ranges::any_of(
      query_.bounds, [&](const Bound& bound) { return bound.comparison[0] == comparison[0]; });
  if (is_repeated || values.size() != attributes.size())
    return unhandled(left, "A second bound on the same side");
  // SQL would still compare the values before a null.
  if (values.size() > 1 && mentions_subquery(right)) return unhandled(right, "A subquery in a row of values");
  query_.range = attributes;
  const std::string side = comparison[0] == '>' ? "_from" : "_to";
  Bound& bound = query_.bounds.emplace_back(Bound{std::move(comparison)});
  for (std::size_t i = 0; i < values.size(); ++i)
    bound.values.push_back(TRY(read_compared(values[i], attributes[i], side)));
  return {};
}

}  // namespace sibila::design
