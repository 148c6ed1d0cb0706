#include "design/sql/directives.h"

#include <array>
#include <cmath>

#include "base/nearest.h"
#include "base/text.h"
#include "base/time_zone.h"
#include "design/model/lists.h"

namespace sibila::design {
namespace {

struct Form {
  std::string_view word;
  std::string_view example;
};

// In the order of Directive::Kind.
constexpr auto kForms = std::to_array<Form>({{"rows", "2000 per category_id"},
                                             {"rate", "50/day per user_id"},
                                             {"keep", "30 days"},
                                             {"bytes", "400 in body"},
                                             {"writes", "insert, update price, delete"},
                                             {"name", "orders_by_customer"},
                                             {"bucket", "1 day of created_at in America/Lima"},
                                             {"partition", "customer_id"}});

/// After a name, these tell aiosql what the statement returns, as " :one" tells sqlc.
constexpr std::string_view kResultMarks = "^$!<*#";

/// Takes words from the front of a directive's value.
class Phrase {
 public:
  explicit Phrase(std::string_view text) : rest_(trim(text)) {}

  bool is_over() const { return rest_.empty(); }

  bool accept(char mark) {
    if (!rest_.starts_with(mark)) return false;
    advance(1);
    return true;
  }

  bool accept(std::string_view expected) {
    Phrase after = *this;
    if (!equals_ignoring_case(after.word(), expected)) return false;
    *this = after;
    return true;
  }

  std::string word() {
    if (rest_.starts_with('"') && rest_.find('"', 1) != std::string_view::npos) {
      const std::string_view quoted = advance(rest_.find('"', 1) + 1);
      return std::string(quoted.substr(1, quoted.size() - 2));
    }
    return std::string(advance(rest_.find_first_of(" \t,")));
  }

  /// A word, or a call: aiosql may list a statement's parameters after its name.
  std::string name() {
    const std::string_view call = rest_.substr(0, rest_.find_last_not_of(kResultMarks) + 1);
    const std::size_t opening = call.find_first_of("( \t");
    if (!call.ends_with(')') || opening == std::string_view::npos || call[opening] != '(') {
      const std::string marked = word();
      return marked.substr(0, marked.find_last_not_of(kResultMarks) + 1);
    }
    rest_ = {};
    return std::string(call.substr(0, opening));
  }

  /// Above zero. Underscores may group its digits, and so may commas, in threes.
  std::optional<double> number() {
    const std::string_view spelled = advance(rest_.find_first_not_of("0123456789._,"));
    std::string digits;
    for (std::size_t i = 0; i < spelled.size(); ++i) {
      const std::size_t next = std::min(spelled.find_first_of(",._", i + 1), spelled.size());
      if (spelled[i] == ',' && next - i != 4) return std::nullopt;
      if (spelled[i] != ',' && spelled[i] != '_') digits += spelled[i];
    }
    double value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc() || end != digits.data() + digits.size() || value <= 0 || value > 1e15)
      return std::nullopt;
    return value;
  }

  std::optional<double> whole_number() {
    const bool has_point = rest_.substr(0, rest_.find_first_not_of("0123456789._,")).contains('.');
    return has_point ? std::nullopt : number();
  }

  Names list() {
    Names words{word()};
    while (accept(',')) words.push_back(word());
    return words;
  }

 private:
  std::string_view advance(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_ = trim(rest_.substr(taken.size()));
    return taken;
  }

  std::string_view rest_;
};

bool read_unit(Phrase& phrase, Period& period) {
  const std::optional<Period::Unit> unit = Period::parse_unit(phrase.word());
  if (unit) period.unit = *unit;
  return unit.has_value();
}

/// Items are "insert", "delete", "update", and "update COLUMN" for each column after an update.
bool read_writes(Phrase& phrase, Names& items) {
  do {
    const std::string verb = to_lower(phrase.word());
    if (verb != "insert" && verb != "update" && verb != "delete") return false;
    const std::size_t before = items.size();
    while (verb == "update" && !phrase.is_over() && !Phrase(phrase).accept(','))
      items.push_back("update " + phrase.word());
    if (items.size() == before) items.push_back(verb);
  } while (phrase.accept(','));
  return true;
}

/// Whether the value is well formed.
bool read_value(Phrase phrase, Directive& directive) {
  using enum Directive::Kind;
  const Directive::Kind kind = directive.kind;
  if (kind == kName) {
    directive.names = {phrase.name()};
    if (phrase.accept(':')) phrase.word();
  } else if (kind == kPartition) {
    directive.names = phrase.list();
  } else if (kind == kWrites) {
    if (!read_writes(phrase, directive.names)) return false;
  } else {
    const std::optional<double> amount = kind == kRate ? phrase.number() : phrase.whole_number();
    if (!amount) return false;
    directive.amount = *amount;
    if (kind == kRate && !phrase.accept('/') && !phrase.accept("per")) return false;
    if (kind != kRows && kind != kBytes && !read_unit(phrase, directive.period)) return false;
    if (kind == kKeep || kind == kBucket) directive.period.length = static_cast<std::int64_t>(*amount);
    if (kind == kBucket && phrase.accept("of")) directive.names = {phrase.word()};
    if (kind == kBucket && phrase.accept("in")) directive.period.zone = phrase.word();
    if (kind == kBucket && directive.names.empty() && phrase.accept("of")) directive.names = {phrase.word()};
    if (kind == kBytes && !phrase.accept("in")) return false;
    if (kind == kBytes || (kind <= kRate && phrase.accept("per"))) directive.names = phrase.list();
  }
  return phrase.is_over() && !has(directive.names, "");
}

Result<> check_bucket(const Directive& directive) {
  const Period& period = directive.period;
  if (!find_time_zone(period.zone)) return invalid_at(directive.place, "{} is not a time zone", period.zone);
  if (period.zone != "UTC" && period.unit < Period::Unit::kDay)
    return invalid_at(directive.place, "a bucket shorter than a day takes no time zone");
  return {};
}

Directive::Kind kind_of(const Form& form) {
  return static_cast<Directive::Kind>(&form - kForms.data());
}

/// Whether a malformed value is a sentence, as in "Rate: what we charge", and so no attempt at a directive.
bool is_prose(std::string_view value, Directive::Kind kind) {
  Phrase phrase(value);
  if (kind == Directive::Kind::kWrites &&
      (phrase.accept("insert") || phrase.accept("update") || phrase.accept("delete")))
    return false;
  if (kind == Directive::Kind::kPartition && value.contains(',')) return false;
  return std::ranges::count(trim(value), ' ') >= 2 && std::ranges::none_of(value, is_digit);
}

Result<> check_for_missing_colon(const Comment& comment) {
  const std::string_view text = comment.text;
  const std::size_t gap = std::min(text.find_first_of(" \t"), text.size());
  const Form* form = find_by(kForms, to_lower(text.substr(0, gap)), &Form::word);
  if (!form) return {};
  const std::string_view value = trim(text.substr(gap));
  Directive directive{.kind = kind_of(*form)};
  // Any one word suits these, as in "partition key".
  const bool takes_a_name =
      directive.kind == Directive::Kind::kName || directive.kind == Directive::Kind::kPartition;
  if (value.starts_with(':') || (takes_a_name && !value.contains('_') && !value.contains(':')) ||
      !read_value(Phrase(value), directive))
    return {};
  return invalid_at(comment.place, "`-- {}` has no colon. Did you mean `-- {}: {}`?", text, form->word,
                    value);
}

Result<std::optional<Directive>> read_directive(const Comment& comment) {
  TRY(check_for_missing_colon(comment));
  const std::string_view text = comment.text;
  const std::size_t colon = text.find(':');
  // pg_dump heads each object with "Name: books; Type: TABLE; ...".
  if (colon > 20 || text.contains("; Type: ")) return std::nullopt;
  const std::string word = to_lower(trim(text.substr(0, colon)));
  const Form* exact = find_by(kForms, word, &Form::word);
  for (const Form& form : kForms) {
    Directive directive{.kind = kind_of(form), .place = comment.place, .word = std::string(form.word)};
    // A near word is a slip only if what follows it would suit the directive. Any one word suits a name.
    const std::size_t slack = directive.kind == Directive::Kind::kName ? 1 : 2;
    if (exact ? exact != &form : edit_distance(word, form.word) > slack) continue;
    const bool is_well_formed = read_value(Phrase(text.substr(colon + 1)), directive);
    if (!is_well_formed && (!exact || is_prose(text.substr(colon + 1), directive.kind))) continue;
    if (!exact)
      return invalid_at(comment.place, "`-- {}:` is not known. Did you mean `-- {}:`?", word, form.word);
    if (!is_well_formed) {
      return invalid_at(comment.place, "`-- {}` is not understood. Write it like `-- {}: {}`.", text,
                        form.word, form.example);
    }
    if (directive.kind == Directive::Kind::kBucket) TRY(check_bucket(directive));
    return directive;
  }
  return std::nullopt;
}

Result<> apply_writes(const Directive& directive, SourceTable& table) {
  constexpr std::string_view kUpdateOf = "update ";
  table.is_deleted_from = has(directive.names, "delete");
  Names updated;
  for (const std::string& item : directive.names) {
    if (item.starts_with(kUpdateOf))
      updated.push_back(
          TRY(directive_column(directive, item.substr(kUpdateOf.size()), table.column_names())));
  }
  if (!has(directive.names, "update")) table.updated_columns = updated;
  return {};
}

}  // namespace

Result<std::vector<Directive>> read_directives(const std::vector<Comment>& comments) {
  std::vector<Directive> directives;
  for (const Comment& comment : comments) {
    if (std::optional<Directive> directive = TRY(read_directive(comment)))
      directives.push_back(*std::move(directive));
  }
  return directives;
}

Result<std::string> directive_column(const Directive& directive, const std::string& word,
                                     const Names& columns) {
  if (has(columns, word)) return word;
  if (has(columns, to_lower(word))) return to_lower(word);
  return invalid_at(directive.place, "`-- {}:` names {}, which is not one of: {}.{}", directive.word, word,
                    join(columns), suggestion(word, columns));
}

Result<> apply_to_table(const Directive& directive, SourceTable& table) {
  using enum Directive::Kind;
  if (directive.kind == kWrites) return apply_writes(directive, table);
  Names columns;
  for (const std::string& word : directive.names)
    columns.push_back(TRY(directive_column(directive, word, table.column_names())));
  if (directive.kind == kRows) table.volumes.push_back({directive.amount, false, columns});
  if (directive.kind == kRate)
    table.volumes.push_back({directive.amount / directive.period.seconds(), true, columns});
  for (SourceColumn& column : table.columns) {
    if (directive.kind == kBytes && has(columns, column.name)) column.type.bytes = directive.amount;
  }
  if (directive.kind == kKeep) {
    constexpr double kLongestTtl = 20 * 365 * 86400;
    if (directive.period.seconds() > kLongestTtl)
      return invalid_at(directive.place,
                        "a TTL is at most 7300 days. Leave `-- keep:` out to keep rows for ever.");
    table.keep_seconds = std::llround(directive.period.seconds());
  }
  return {};
}

}  // namespace sibila::design
