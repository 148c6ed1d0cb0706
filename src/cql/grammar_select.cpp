#include "cql/grammar.h"

namespace sibila::cql::grammar {
namespace {

/// JSON and DISTINCT are also column names: they are modifiers only if a selection follows.
bool accept_modifier(TokenReader& in, Keyword word) {
  const bool aliased = in.peek(1).is(Keyword::kAs) && in.at_name(2);
  const bool selection_follows = in.peek(1).is("*") || (at_selector(in, 1) && !aliased);
  return selection_follows && in.accept(word);
}

Selector aliased_selector(TokenReader& in) {
  Selector result{.term = selector(in)};
  if (in.accept(Keyword::kAs)) result.alias = column_name(in);
  return result;
}

Ordering ordering(TokenReader& in) {
  Ordering result{.column = column_name(in)};
  if (in.accept_phrase(Keyword::kAnn, Keyword::kOf)) result.nearest_to = term(in);
  result.descending = !in.accept(Keyword::kAsc) && in.accept(Keyword::kDesc);
  return result;
}

}  // namespace

std::vector<Selector> selectors(TokenReader& in) {
  return in.accept("*") ? std::vector<Selector>() : separated_by(",", in, aliased_selector);
}

Select select(TokenReader& in) {
  using enum Keyword;
  Select result;
  result.json = accept_modifier(in, kJson);
  result.distinct = accept_modifier(in, kDistinct);
  result.selectors = selectors(in);
  in.expect(kFrom);
  result.table = table_name(in);
  if (in.accept(kWhere)) result.where = relations(in);
  if (in.accept_phrase(kGroup, kBy)) result.group_by = separated_by(",", in, selector);
  if (in.accept_phrase(kOrder, kBy)) result.order_by = separated_by(",", in, ordering);
  if (in.accept_phrase(kPer, kPartition, kLimit)) result.per_partition_limit = integer_or_marker(in);
  if (in.accept(kLimit)) result.limit = integer_or_marker(in);
  result.allow_filtering = in.accept_phrase(kAllow, kFiltering);
  return result;
}

}  // namespace sibila::cql::grammar
