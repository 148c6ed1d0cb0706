#include <algorithm>
#include <clocale>
#include <csignal>
#include <iostream>
#include <utility>

#include <histedit.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/text.h"
#include "cql/script.h"
#include "cql/secrets.h"
#include "tools/shell/completion.h"
#include "tools/shell/shell.h"

namespace sibila::tools {
namespace {

/// Line editing, history and completion, by libedit.
class Terminal {
 public:
  explicit Terminal(Session& session) : session_(session) {
    constexpr int kHistorySize = 1000;
    history(history_.get(), &event_, H_SETSIZE, kHistorySize);
    history(history_.get(), &event_, H_SETUNIQUE, 1);
    if (const char* home = std::getenv("HOME")) history_file_ = std::string(home) + "/.sibila_history";
    history(history_.get(), &event_, H_LOAD, history_file_.c_str());
    EditLine* editor = editor_.get();
    el_set(editor, EL_CLIENTDATA, this);
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_SIGNAL, 1);
    el_set(editor, EL_HIST, history, history_.get());
    el_set(editor, EL_PROMPT, +[](EditLine* asking) { return of(asking).prompt_.data(); });
    el_set(
        editor, EL_ADDFN, "complete", "Complete a name",
        +[](EditLine* asking, int) { return of(asking).complete(); });
    el_set(editor, EL_BIND, "^I", "complete", nullptr);
    el_set(editor, EL_BIND, "^R", "em-inc-search-prev", nullptr);
  }

  /// Nothing at the end of input, and after Ctrl-C, which sets errno to EINTR.
  std::optional<std::string> read_line(std::string prompt) {
    prompt_ = std::move(prompt);
    int size = 0;
    errno = 0;
    const char* line = el_gets(editor_.get(), &size);
    return line == nullptr ? std::nullopt : std::optional<std::string>(line);
  }

  /// A statement of several lines comes back whole, to be edited as one.
  void remember(const std::string& statement) {
    if (to_lower(statement).contains("password") || cql::may_hold_secret(statement)) return;
    history(history_.get(), &event_, H_ENTER, std::string(trim(statement)).c_str());
    history(history_.get(), &event_, H_SAVE, history_file_.c_str());
  }

  std::string pending;  ///< The lines of an unfinished statement.

 private:
  static Terminal& of(EditLine* editor) {
    void* self = nullptr;
    el_get(editor, EL_CLIENTDATA, &self);
    return *static_cast<Terminal*>(self);
  }

  unsigned char complete() {
    const LineInfo* line = el_line(editor_.get());
    const std::string before(line->buffer, line->cursor);
    if (trim(before).empty() || std::ranges::count(pending + before, '\'') % 2 == 1) {
      el_insertstr(editor_.get(), "\t");
      return CC_REFRESH;
    }
    const std::string word = before.substr(before.find_last_of(" \t\n(),;=<>") + 1);
    const std::vector<std::string> choices =
        completions(session_, pending + before.substr(0, before.size() - word.size()), word,
                    std::string_view(line->cursor, line->lastchar));
    if (choices.empty()) return CC_ERROR;
    const std::string common(choices.front().begin(),
                             std::ranges::mismatch(choices.front(), choices.back()).in1);
    if (choices.size() > 1 && common.size() <= word.size()) {
      std::cout << '\n' << printable(join(choices, "  ")) << '\n' << std::flush;
      return CC_REDISPLAY;
    }
    const auto is_first_byte = [](char byte) { return (byte & 0xC0) != 0x80; };
    el_deletestr(editor_.get(), static_cast<int>(std::ranges::count_if(word, is_first_byte)));
    el_insertstr(editor_.get(), common.c_str());
    return CC_REFRESH;
  }

  Session& session_;
  std::unique_ptr<History, decltype(&history_end)> history_{history_init(), history_end};
  std::unique_ptr<EditLine, decltype(&el_end)> editor_{el_init("sibila", stdin, stdout, stderr), el_end};
  HistEvent event_{};
  std::string history_file_;
  std::string prompt_;
};

}  // namespace

void run_interactively(Shell& shell) {
  static_cast<void>(std::setlocale(LC_CTYPE, "C.UTF-8"));
  // Ctrl-C drops the statement being typed, and does not end the shell.
  struct sigaction interrupt = {};
  interrupt.sa_handler = [](int) {};
  sigaction(SIGINT, &interrupt, nullptr);

  Terminal terminal(shell.session());
  shell.wants_more = [&] {
    return trim(terminal.read_line("-- Enter for more, q to stop -- ").value_or("q")).empty();
  };
  shell.screen_width = [] {
    winsize size{};
    return ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : SIZE_MAX;
  };
  std::cout << "Sibila shell. HELP lists the commands.\n";
  while (!shell.has_quit()) {
    const std::string keyspace = printable(shell.session().keyspace());
    const std::string name = keyspace.empty() ? "sibila" : "sibila:" + keyspace;
    const auto line = terminal.read_line(
        terminal.pending.empty() ? name + "> " : std::string(name.size() - 3, ' ') + "...> ");
    if (!line) {
      const bool interrupted = errno == EINTR;
      std::cout << '\n';
      terminal.pending.clear();
      if (interrupted) continue;
      break;
    }
    terminal.pending += *line;
    if (!Shell::is_command(terminal.pending) && !cql::split_script(terminal.pending).rest.text.empty())
      continue;
    const std::string script = std::exchange(terminal.pending, {});
    if (!trim(script).empty()) terminal.remember(script);
    if (const Result<> outcome = shell.run_script(script, {}); !outcome)
      std::cerr << printable(outcome.error().message, true) << '\n';
  }
  shell.wants_more = nullptr;
}

}  // namespace sibila::tools
