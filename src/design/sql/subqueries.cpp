#include "design/sql/subqueries.h"

#include <ranges>

#include "design/model/lists.h"
#include "design/sql/query_reader.h"

namespace sibila::design {
namespace {

constexpr std::size_t kMostSubqueries = 16;
constexpr int kDeepestSubquery = 3;

bool is_membership(Node link) {
  return link.fields()["subLinkType"].text() == "ANY_SUBLINK";
}

}  // namespace

Subqueries::Subqueries(StatementReader& reader, OuterRow row, int depth)
    : reader_(reader), row_(std::move(row)), depth_(depth) {}

Subqueries::~Subqueries() = default;

Result<const Subqueries::Subquery*> Subqueries::read(Node link) {
  const Node select = link.fields()["subselect"];
  const std::pair place(select.offset().value_or(0), types::to_json(link.tree()));
  if (const auto known = all_.find(place); known != all_.end()) {
    const std::optional<Finding>& stop = known->second.reader->stop();
    if (stop) return reader_.stop_with(*stop);
    return &known->second;
  }
  if (depth_ == kDeepestSubquery) return reader_.unhandled(link, "A subquery inside three others");
  if (all_.size() == kMostSubqueries) return reader_.unhandled(link, "A statement of over 16 subqueries");

  auto inner = std::make_unique<QueryReader>(reader_, row_, depth_ + 1);
  const Result<std::string> type = inner->read_subquery(link);
  if (!type && !inner->stop()) return Failure(type.error());
  std::string name = fmt::format("subquery{}", all_.size() + 1);
  for (int level = 0; level < depth_; ++level) name.insert(0, "sub");
  Step ask{.kind = Step::Kind::kAsk,
           .values = inner->arguments(),
           .parameter = name,
           .is_list = is_membership(link)};
  all_[place] = {
      std::move(inner), {.op = Op::kParameter, .type = type.value_or(""), .text = name}, std::move(ask)};
  return read(link);
}

Result<Term> Subqueries::read_value(Node link) {
  if (is_membership(link)) {
    return reader_.unhandled(
        link, "IN or ANY of a subquery, where it does not give a key,",
        {"In a query, write it with EXISTS or NOT EXISTS. For a write, ask it first, and write each row."});
  }
  return TRY(read(link))->parameter;
}

Result<Term> Subqueries::read_key(Node link, const std::string& type, bool needs_order) {
  const Subquery& subquery = *TRY(read(link));
  if (subquery.is_correlated()) {
    return reader_.refuse(link, "Its subquery names each row, so it cannot lead to a partition.",
                          {"Write it as a join, or as IN of a subquery that does not name the row."});
  }
  Term value = subquery.parameter;
  TRY(check_key(link, type, value.type));
  TRY(check_comparable(link, {value}, needs_order));
  // A value beyond the key's type equals no key, but as a bound it would have to be cut to fit.
  if (needs_order && is_wider_integer(value.type, type))
    return reader_.unhandled(link, fmt::format("A range of {} whose bound is a {}", type, value.type));
  if (needs_order) value.type = type;
  if (subquery.ask.is_list) value.type = "list<" + value.type + ">";
  return value;
}

Result<> Subqueries::check_key(Node where, const std::string& type, const std::string& read) {
  if (!are_comparable(type, read))
    return reader_.unhandled(where, fmt::format("A comparison of {} with {}", type, read));
  if (type == "decimal")
    return reader_.unhandled(where, "A numeric key from another row, where 1.5 would miss 1.50,");
  return {};
}

Result<> Subqueries::check_comparable(Node where, const Terms& terms, bool needs_order) {
  for (const SourceColumn* column : sources_of(terms))
    TRY(reader_.check_comparable(where, *column, needs_order));
  return {};
}

std::vector<const Subqueries::Subquery*> Subqueries::among(const Terms& terms) const {
  const Names used = mapped(parts(terms, Op::kParameter), &Term::text);
  std::vector<const Subquery*> found;
  for (const Subquery& subquery : std::views::values(all_)) {
    if (has(used, subquery.parameter.text)) found.push_back(&subquery);
  }
  return found;
}

std::vector<const SourceColumn*> Subqueries::sources_of(const Terms& terms) const {
  std::vector<const SourceColumn*> sources;
  for (const Subquery* subquery : among(terms)) add_each_once(sources, subquery->reader->answer_sources());
  return sources;
}

bool Subqueries::has_correlated() const {
  return std::ranges::any_of(std::views::values(all_), &Subquery::is_correlated);
}

std::vector<Step> Subqueries::add_to_model(Names& names) {
  std::vector<Step> asks;
  for (Subquery& subquery : std::views::values(all_)) {
    if (subquery.reader->stop()) continue;
    subquery.ask.steps = subquery.reader->add_as_subquery(names);
    if (!subquery.is_correlated()) asks.push_back(subquery.ask);
  }
  return asks;
}

std::vector<Step> Subqueries::asks_for_each_row(const Terms& terms) const {
  std::vector<Step> asks;
  for (const Subquery* subquery : among(terms)) {
    if (subquery->is_correlated()) asks.push_back(subquery->ask);
  }
  return asks;
}

}  // namespace sibila::design
