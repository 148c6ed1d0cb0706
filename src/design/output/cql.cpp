#include "base/text.h"
#include "design/output/output.h"
#include "design/output/prose.h"

namespace sibila::design {
namespace {

class CqlWriter {
 public:
  explicit CqlWriter(const Design& design) : design_(design) {}

  std::string write() {
    comment(fmt::format("Made by `sibila design{}`. Run it after USE.",
                        design_.model.has_views ? " --views" : ""));
    for (const Table* table : all_tables(design_)) write_table(*table);
    write_procedures();
    if (!design_.operations.empty()) {
      heading("The write plan");
      for (const std::string& line : write_plan_preface(design_)) paragraph(line);
    }
    for (const Operation& operation : design_.operations) {
      text_ += '\n';
      paragraph(operation.name() + ": " + describe_cost(operation.steps) + ".");
      for (const std::string& line : describe_steps(operation.steps)) comment(line, "  ");
    }
    const std::string passed_over = describe_passed_over(design_);
    if (!design_.findings.empty() || !passed_over.empty()) heading("Findings");
    for (const Finding& finding : design_.findings) {
      for (const std::string& line : describe_finding(finding)) paragraph(line);
    }
    if (!passed_over.empty()) paragraph(passed_over);
    return text_;
  }

 private:
  void write_procedures() {
    if (design_.procedures.empty()) return;
    heading("Procedures");
    if (!design_.model.commands.empty()) {
      for (const std::string& line : procedures_preface(design_)) paragraph(line);
    }
    for (const Procedure& procedure : design_.procedures) {
      text_ += '\n';
      comment(fmt::format("{} ({}):", procedure.name, procedure.place.describe()));
      for (const std::string& line : describe_steps(procedure.steps)) comment(line, "  ");
    }
  }

  void write_table(const Table& table) {
    text_ += '\n';
    if (const std::string purpose = purpose_of(design_, table); !purpose.empty()) paragraph(purpose);
    bool is_first = true;
    for (const Served& served : design_.served) {
      if (served.table != &table) continue;
      if (!std::exchange(is_first, false)) comment("");
      write_query(served);
    }
    if (const std::string silence = answer_to_checker(design_, table); !silence.empty()) comment(silence);
    text_ += create_table(table) + '\n';
  }

  void write_query(const Served& served) {
    const Query& query = *served.query;
    const bool shares = &query != served.table->queries.front() && served.table->kind != Table::Kind::kBase;
    comment(fmt::format("== {} ({}){}", query.name, query.place.describe(),
                        shares ? " shares " + served.table->name : ""));
    int number = 0;
    for (const Answer& answer : five_answers(served))
      paragraph(fmt::format("{}. {} {}", ++number, answer.question, answer.answer));
    comment(query.is_part ? "To ask it, for its procedure below:" : "To ask it:");
    for (const std::string& line : describe_reading(served.reading)) comment(line, "  ");
  }

  void heading(std::string_view title) {
    text_ += '\n';
    comment(fmt::format("== {}", title));
  }

  void comment(std::string_view line, std::string_view indent = "") {
    text_ += cql_comment(fmt::format("{}{}", indent, line)) + '\n';
  }

  void paragraph(std::string_view text) {
    constexpr std::size_t kWidth = 104;
    text = text.substr(0, text.find_last_not_of(' ') + 1);
    for (std::string_view indent; !text.empty(); indent = "   ") {
      std::size_t end = text.size() <= kWidth ? text.size() : text.rfind(' ', kWidth);
      if (end == std::string_view::npos || end == 0) end = text.size();
      comment(text.substr(0, end), indent);
      text = trim(text.substr(end));
    }
  }

  const Design& design_;
  std::string text_;
};

}  // namespace

std::string to_cql(const Design& design) {
  return CqlWriter(design).write();
}

}  // namespace sibila::design
