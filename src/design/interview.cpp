#include "design/interview.h"

#include <iostream>
#include <map>
#include <sstream>

#include "base/text.h"
#include "design/model/lists.h"
#include "design/sql/directives.h"

namespace sibila::design {
namespace {

const std::map<std::string, std::string>& sql_types() {
  static const std::map<std::string, std::string> types{{"text", "text"},     {"int", "int4"},
                                                        {"bigint", "int8"},   {"decimal", "numeric"},
                                                        {"double", "float8"}, {"boolean", "boolean"},
                                                        {"uuid", "uuid"},     {"date", "date"},
                                                        {"blob", "bytea"},    {"timestamp", "timestamptz"}};
  return types;
}

/// A value that an answer names: "sent_at timestamp desc".
struct Item {
  std::string name;
  std::string type;
  bool is_descending = false;
};

std::string sql_names(const Names& names) {
  return join(mapped(names, [](const std::string& name) { return quote(name, '"'); }));
}

class Interview {
 public:
  Interview(std::istream& answers, std::ostream& questions) : answers_(answers), questions_(questions) {}

  Result<InputFile> run() {
    questions_ << "Name values with commas between them, each with its type if that is not text:\n"
                  "int, bigint, decimal, double, boolean, uuid, date, timestamp or blob.\n";
    TRY(ask("What is the question called? (messages_by_channel)", &Interview::take_name));
    TRY(ask("1. Which values does the application know when it asks? (channel_id bigint)",
            &Interview::take_known));
    TRY(ask("2. Which of them lead to one partition? (Enter for all)", &Interview::take_location));
    TRY(ask("3. In what order should its rows come? (sent_at timestamp desc; Enter for any)",
            &Interview::take_order));
    TRY(ask("4. What makes a row unique? (message_id bigint; Enter if the above do)",
            &Interview::take_unique));
    TRY(
        ask("5. Can a partition grow without a ceiling? Give its most rows (2000), or how fast it grows "
            "(9000/day).\n"
            "   (Enter if not known)",
            &Interview::take_volume));
    if (has_many_rows_ && has_all(location_, key_)) {
      TRY(ask("4. A partition is to hold many rows, so what tells them apart? (message_id bigint)",
              &Interview::take_unique));
    }
    TRY(ask("   How long is a row kept? (30 days; Enter for ever)", &Interview::take_retention));
    TRY(ask("What else does a row hold? (author_id bigint, content)", &Interview::take_rest));
    questions_ << '\n';
    return InputFile{std::string(kAnswers), sql()};
  }

 private:
  Result<> ask(std::string_view question, Result<> (Interview::*take)(const std::string&)) {
    questions_ << '\n' << question << '\n';
    for (std::string line; questions_ << "> " << std::flush, std::getline(answers_, line);) {
      const Result<> taken = (this->*take)(to_lower(trim(line)));
      if (taken) return {};
      questions_ << taken.error().message << '\n';
    }
    return invalid("The answers ended before the questions did");
  }

  /// Adds those that are new to the columns, if all of them are sound.
  Result<std::vector<Item>> take_items(const std::string& answer, bool is_order = false) {
    std::vector<Item> items;
    std::istringstream list(answer);
    for (std::string text; std::getline(list, text, ',');) {
      std::istringstream words(text);
      Item item;
      if (!(words >> item.name)) continue;
      for (std::string word; words >> word;) {
        if (is_order && (word == "asc" || word == "desc")) {
          item.is_descending = word == "desc";
        } else if (sql_types().contains(word) && item.type.empty()) {
          item.type = word;
        } else {
          return invalid("{} is not a type. Write a name as one word, and put commas between values.", word);
        }
      }
      if (item.name.contains('"') || item.name.size() > 63) return invalid("{} cannot be a name.", item.name);
      const Item* earlier = find_by(columns_, item.name, &Item::name);
      if (earlier && !item.type.empty() && item.type != earlier->type)
        return invalid("{} was given the type {} before.", item.name, earlier->type);
      if (is_order && !earlier && item.type.empty())
        return invalid("The order depends on the type, so give it: {0} timestamp, or {0} text.", item.name);
      if (item.type.empty()) item.type = "text";
      if (!find_by(items, item.name, &Item::name)) items.push_back(item);
    }
    for (const Item& item : items) {
      if (!find_by(columns_, item.name, &Item::name)) columns_.push_back(item);
    }
    return items;
  }

  Result<> take_name(const std::string& answer) {
    if (answer.empty()) return invalid("The table is named after it, so it needs a name.");
    name_ = table_name(answer, {});
    return {};
  }

  Result<> take_known(const std::string& answer) {
    known_ = mapped(TRY(take_items(answer)), &Item::name);
    return {};
  }

  Result<> take_location(const std::string& answer) {
    const std::vector<Item> before = columns_;
    location_ = answer.empty() ? known_ : mapped(TRY(take_items(answer)), &Item::name);
    columns_ = before;
    if (!has_all(known_, location_))
      return invalid("Choose among the values that are known: {}.", join(known_));
    return {};
  }

  Result<> take_order(const std::string& answer) {
    order_ = TRY(take_items(answer, true));
    return {};
  }

  Result<> take_unique(const std::string& answer) {
    TRY(take_items(answer));
    key_ = mapped(columns_, &Item::name);
    if (key_.empty() || (has_many_rows_ && has_all(location_, key_)))
      return invalid("Something must tell two rows apart.");
    return {};
  }

  Result<> take_directive(const std::string& text, std::string_view example) {
    SourceTable scratch{.columns =
                            mapped(columns_, [](const Item& item) { return SourceColumn{item.name}; })};
    const Result<std::vector<Directive>> directives = read_directives({{{}, text}});
    if (!directives || directives->empty() || !apply_to_table(directives->front(), scratch))
      return invalid("Write it like {}.", example);
    directives_ += "-- " + text + "\n";
    return {};
  }

  Result<> take_volume(const std::string& answer) {
    if (answer.empty()) return {};
    const bool is_rate = answer.contains('/') || answer.contains(" per ");
    TRY(take_directive(
        (is_rate ? "rate: " : "rows: ") + answer + (location_.empty() ? "" : " per " + sql_names(location_)),
        "2000, 9000/day or 20/second"));
    has_many_rows_ = answer != "1";
    return {};
  }

  Result<> take_retention(const std::string& answer) {
    return answer.empty() ? Result<>() : take_directive("keep: " + answer, "30 days, up to 7300 days");
  }

  Result<> take_rest(const std::string& answer) {
    TRY(take_items(answer));
    return {};
  }

  std::string sql() const {
    const Names definitions = mapped(
        columns_, [](const Item& item) { return quote(item.name, '"') + " " + sql_types().at(item.type); });
    std::string text =
        fmt::format("{}-- writes: insert\nCREATE TABLE \"{}\" ({}, PRIMARY KEY ({}));\n-- name: {}\n",
                    directives_, name_, join(definitions), sql_names(key_), name_);
    if (!location_.empty()) text += "-- partition: " + sql_names(location_) + "\n";
    text += fmt::format("SELECT * FROM \"{}\"", name_);
    for (std::size_t i = 0; i < known_.size(); ++i)
      text += fmt::format(" {} {} = ${}", i == 0 ? "WHERE" : "AND", quote(known_[i], '"'), i + 1);
    const Names order = mapped(
        order_, [](const Item& item) { return quote(item.name, '"') + (item.is_descending ? " DESC" : ""); });
    return order.empty() ? text : text + " ORDER BY " + join(order);
  }

  std::istream& answers_;
  std::ostream& questions_;
  std::string name_;
  std::vector<Item> columns_;
  Names known_;
  Names location_;
  std::vector<Item> order_;
  Names key_;
  bool has_many_rows_ = false;
  std::string directives_;
};

}  // namespace

Result<InputFile> interview(std::istream& answers, std::ostream& questions) {
  return Interview(answers, questions).run();
}

}  // namespace sibila::design
