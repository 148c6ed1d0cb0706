#include "check/source.h"

#include <algorithm>
#include <array>
#include <sstream>

#include "base/text.h"
#include "base/text_file.h"
#include "cql/lexer.h"
#include "cql/script.h"

namespace sibila::check {
namespace {

/// Those of cqlsh and of Sibila's shell that end with their line.
bool is_line_command(const cql::Token& first) {
  constexpr std::array kCommands{"CAPTURE", "CLEAR", "CLS",    "CONSISTENCY", "ELAPSED", "EXIT",
                                 "EXPAND",  "HELP",  "FORMAT", "LOGIN",       "PAGING",  "QUIT",
                                 "SERIAL",  "SHOW",  "SOURCE", "TIMING",      "TRACING"};
  return std::ranges::count(kCommands, to_upper(first.text)) > 0;
}

/// Overwrites them with spaces, since they need no semicolon and would run into the next statement.
void blank_line_commands(std::string& text) {
  cql::Lexer lexer(text);
  bool is_at_start = true;
  for (cql::Token token = lexer.next(); token.kind != cql::Token::Kind::kEnd; token = lexer.next()) {
    if (!is_at_start || !is_line_command(token)) {
      is_at_start = token.is(";");
      continue;
    }
    const auto start = static_cast<std::size_t>(token.text.data() - text.data());
    const std::size_t end = std::min(text.find_first_of(";\n", start), text.size());
    std::ranges::fill(std::span(text).subspan(start, end - start), ' ');
    lexer = cql::Lexer(std::string_view(text).substr(end));
  }
}

/// Reads the comments of a file for `sibila: ignore RULE, RULE`.
class Silences {
 public:
  Silences(std::string_view text, std::size_t file, Findings& findings) : file_(file), findings_(findings) {
    cql::Lexer lexer(text);
    const char* end = text.data();
    for (cql::Token token = lexer.next(); token.kind != cql::Token::Kind::kEnd; token = lexer.next()) {
      read_comments({end, token.text.data()});
      line_ += count_line_ends(token.text);
      end = token.text.data() + token.text.size();
    }
    read_comments({end, text.data() + text.size()});
  }

  /// Those up to that line that no earlier call took.
  std::vector<Rule> take(std::size_t last_line) {
    std::vector<Rule> rules;
    for (; taken_ < found_.size() && found_[taken_].first <= last_line; ++taken_) {
      if (std::ranges::count(rules, found_[taken_].second) == 0) rules.push_back(found_[taken_].second);
    }
    return rules;
  }

 private:
  void read_comments(std::string_view gap) {
    for (std::size_t end = gap.find('\n');; end = gap.find('\n'), ++line_) {
      if (gap.substr(0, end).contains(':')) read_line(to_lower(gap.substr(0, end)));
      if (end == std::string_view::npos) return;
      gap.remove_prefix(end + 1);
    }
  }

  void read_line(std::string_view comment) {
    constexpr std::string_view kMark = "sibila:";
    const std::size_t at = comment.find(kMark);
    if (at == std::string_view::npos) return;
    std::istringstream words{std::string(comment.substr(at + kMark.size()))};
    std::string word;
    if (!(words >> word) || word != "ignore") return;
    do {
      word.clear();
      for (words >> std::ws; std::isalpha(words.peek()) != 0 || words.peek() == '-';)
        word += static_cast<char>(words.get());
      if (const std::optional<Rule> rule = find_rule(word)) {
        found_.emplace_back(line_, *rule);
      } else {
        findings_.add({file_, line_}, Severity::kWarning, Rule::kUnknownRule,
                      fmt::format("There is no rule named '{}', so this silences nothing", word),
                      "Give the name that a finding shows in square brackets.");
      }
    } while ((words >> std::ws).get() == ',');
  }

  std::size_t file_;
  Findings& findings_;
  std::size_t line_ = 1;
  std::vector<std::pair<std::size_t, Rule>> found_;
  std::size_t taken_ = 0;
};

}  // namespace

Result<Source> Source::decode(std::string name, std::string_view bytes) {
  std::string text = TRY(decode_text(bytes, name));
  blank_line_commands(text);
  return Source{std::move(name), std::move(text)};
}

std::vector<SourceStatement> read_statements(std::string_view text, std::size_t file, Findings& findings) {
  Silences silences(text, file, findings);
  cql::Script script = cql::split_script(text);
  script.statements.push_back(script.rest);
  std::vector<SourceStatement> statements;
  for (const auto& [statement, line] : script.statements) {
    if (statement.empty() || equals_ignoring_case(cql::Lexer(statement).next().text, "COPY")) continue;
    statements.push_back({statement, {file, line, silences.take(line + count_line_ends(statement))}});
  }
  return statements;
}

}  // namespace sibila::check
