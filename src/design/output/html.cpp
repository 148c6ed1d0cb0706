#include "base/text.h"
#include "design/model/lists.h"
#include "design/output/markup.h"
#include "design/output/output.h"
#include "design/output/prose.h"

namespace sibila::design {
namespace {

constexpr std::string_view kPageHead = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Table design</title>
<style>
:root { color-scheme: light dark; --ink: #1d2430; --soft: #586174; --line: #c5ccd8; --page: #fff; --panel: #f4f6f9;
  --key: #1857b5; --wash: #e6effc; --bad: #b3261e; }
@media (prefers-color-scheme: dark) { :root { --ink: #e4e8ef; --soft: #a3acbc; --line: #4a5365; --page: #14181f;
  --panel: #1e242e; --key: #8ab8ff; --wash: #1c2c47; --bad: #ff9188; } }
body { font: 16px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--page); max-width: 60rem;
  margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h2 { margin-top: 2.5rem; border-bottom: 1px solid var(--line); }
h3, summary b, pre, svg { font-family: ui-monospace, "DejaVu Sans Mono", monospace; }
h3 { margin: 2rem 0 .25rem; } a { color: var(--key); } small, dt { color: var(--soft); }
pre { background: var(--panel); padding: .75rem 1rem; border-radius: 4px; font-size: 13px; overflow-x: auto; }
dl { display: grid; grid-template-columns: minmax(8rem, 22rem) 1fr; gap: .25rem 1rem; } dd { margin: 0; }
summary { cursor: pointer; padding: .25rem 0; } .refusal b, .unhandled b { color: var(--bad); } li { margin: .25rem 0; }
figure { margin: 0; overflow-x: auto; } svg { font-size: 13px; min-width: 44rem; } svg text { fill: var(--ink); }
svg rect { fill: var(--panel); stroke: var(--line); } svg g path { stroke: var(--line); } marker path { fill: var(--soft); }
.arrow { fill: none; stroke: var(--soft); stroke-width: 1.3; } .query rect, .source rect { fill: var(--wash); stroke: var(--key); }
.support rect { fill: none; stroke: var(--soft); stroke-dasharray: 4 3; } .refused rect { fill: none; stroke: var(--bad); }
svg .name { font-weight: bold; } svg .mark { fill: var(--key); font-weight: bold; } svg .none { fill: var(--bad); }
svg .type { fill: var(--soft); text-anchor: end; }
</style>
<h1>Table design</h1>
)";

std::string preformatted(const std::string& text) {
  return "<pre>" + escaped(text) + "</pre>\n";
}

std::string count_of(std::size_t count, std::string_view noun) {
  return counted(static_cast<double>(count), noun);
}

/// A line of the summary, unless nothing is to be named.
std::string summary_item(std::string_view style, std::string_view title, const Names& subjects) {
  if (subjects.empty()) return "";
  const Names marked =
      mapped(subjects, [](const std::string& one) { return "<code>" + escaped(one) + "</code>"; });
  return fmt::format(R"(<li class="{}"><b>{} ({}):</b> {})", style, title, subjects.size(), join(marked)) +
         '\n';
}

std::string summary_section(const Design& design) {
  const std::vector<const Table*> tables = all_tables(design);
  const auto supports =
      std::ranges::count_if(tables, [&](const Table* one) { return !purpose_of(design, *one).empty(); });
  const auto plain =
      std::ranges::count_if(design.served, [](const Served& one) { return !one.query->is_part; });
  const std::size_t composites = design.model.composites.size();
  const auto views = static_cast<std::size_t>(std::ranges::count_if(tables, &Table::is_view));
  const std::string made = count_of(tables.size() - views, "table") +
                           (design.model.has_views ? " and " + count_of(views, "view") : "");
  std::string html = fmt::format(
      "<section id=\"summary\"><p>From {} come {}, with {} only to support the others. They serve {} and "
      "{}.</p>\n<ul>\n",
      count_of(design.model.tables.size(), "source table"), made, supports,
      count_of(static_cast<std::size_t>(plain) + composites, "SELECT"),
      count_of(design.procedures.size() - composites, "write"));
  using enum Finding::Kind;
  for (const auto& [kind, title] :
       {std::pair(kRefusal, "Refused"), {kUnhandled, "Not handled"}, {kQuestion, "With a question"}}) {
    Names subjects;
    for (const Finding& finding : design.findings) {
      if (finding.kind == kind) add_once(subjects, finding.title());
    }
    html += summary_item(Finding{kind}.kind_name(), title, subjects);
  }
  Names fanning_out;
  for (const Operation& operation : design.operations) {
    if (find_by(operation.steps, Step::Kind::kForEach, &Step::kind)) fanning_out.push_back(operation.name());
  }
  return html + summary_item("note", "Changes that rewrite many rows", fanning_out) + "</ul></section>\n";
}

std::string diagrams_section(const Design& design) {
  return fmt::format(
      "<h2>From sources to copies</h2>\n<p>{} A copy has its "
      "rows, totals of them, or columns that are joined to another's rows. A dashed table only supports the "
      "others.</p>\n<figure>{}</figure>\n"
      "<h2>From queries to tables</h2>\n<p><b>K</b> marks the partition key, <b>C↑</b> and <b>C↓</b> a "
      "clustering column and its order, <b>S</b> a static column and <b>++</b> a counter.</p>\n"
      "<figure>{}</figure>\n",
      design.model.has_views
          ? "A change is written to the base table, and the database carries it to each view."
          : "A change to a source table must reach each of these.",
      draw_copies(design), draw_queries(design));
}

std::string findings_section(const Design& design) {
  const std::string passed_over = describe_passed_over(design);
  if (design.findings.empty() && passed_over.empty()) return "";
  std::string html = "<h2>Findings</h2>\n<ul>\n";
  for (const Finding& finding : design.findings) {
    html += fmt::format(R"(<li class="{0}"><small>{1}</small> <b>{0}</b> <code>{2}</code><br>{3})",
                        finding.kind_name(), escaped(finding.place.describe()), escaped(finding.subject),
                        escaped(finding.message));
    const Names choices =
        mapped(finding.choices, [](const std::string& choice) { return "<li>" + escaped(choice); });
    html += choices.empty() ? "\n" : "<ul>" + join(choices, "") + "</ul>\n";
  }
  return html + "</ul>\n<p><small>" + escaped(passed_over) + "</small></p>\n";
}

std::string queries_section(const Design& design) {
  std::string html = "<h2>Queries</h2>\n";
  for (const Served& served : design.served) {
    html += fmt::format(R"(<h3>{0}</h3><small>{1}, answered by <a href="#table-{2}">{2}</a></small>)",
                        escaped(served.query->name), escaped(served.query->place.describe()),
                        escaped(served.table->name));
    html += preformatted(served.query->sql) + "<dl>";
    for (const Answer& answer : five_answers(served))
      html += fmt::format("<dt>{}<dd>{}\n", answer.question, escaped(answer.answer));
    html += "</dl>" + preformatted(join(describe_reading(served.reading), "\n"));
  }
  return html;
}

std::string tables_section(const Design& design) {
  std::string html = "<h2>Tables</h2>\n";
  for (const Table* table : all_tables(design)) {
    html += fmt::format(R"(<h3 id="table-{0}">{0}</h3><small>{1}</small>)", escaped(table->name),
                        escaped(purpose_of(design, *table)));
    html += preformatted(create_table(*table));
  }
  return html;
}

std::string procedures_section(const Design& design) {
  if (design.procedures.empty()) return "";
  std::string html = "<h2>Procedures</h2>\n";
  if (!design.model.commands.empty()) {
    for (const std::string& line : procedures_preface(design)) html += "<p>" + escaped(line) + "</p>\n";
  }
  for (const Procedure& procedure : design.procedures) {
    html +=
        fmt::format("<details><summary><b>{}</b> <small>{}</small></summary>{}{}</details>\n",
                    escaped(procedure.name), escaped(procedure.place.describe()), preformatted(procedure.sql),
                    preformatted(join(describe_steps(procedure.steps), "\n")));
  }
  return html;
}

std::string writes_section(const Design& design) {
  std::string html = "<h2>The write plan</h2>\n";
  for (const std::string& line : write_plan_preface(design)) html += "<p>" + escaped(line) + "</p>\n";
  for (const Operation& operation : design.operations) {
    html += fmt::format("<details><summary><b>{}</b> <small>{}</small></summary>{}</details>\n",
                        escaped(operation.name()), escaped(describe_cost(operation.steps)),
                        preformatted(join(describe_steps(operation.steps), "\n")));
  }
  return html;
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : text)
    safe += std::string_view("&<>\"'").contains(c) ? fmt::format("&#{};", int{c}) : std::string(1, c);
  return safe;
}

std::string to_html(const Design& design) {
  return std::string(kPageHead) + summary_section(design) + diagrams_section(design) +
         findings_section(design) + queries_section(design) + tables_section(design) +
         procedures_section(design) + writes_section(design) + "</html>\n";
}

}  // namespace sibila::design
