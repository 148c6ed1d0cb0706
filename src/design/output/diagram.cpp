#include "design/model/lists.h"
#include "design/output/markup.h"
#include "design/output/prose.h"

namespace sibila::design {
namespace {

// In pixels. The text is monospaced, so a box's width says how many letters it takes.
constexpr int kLine = 20;
constexpr int kHead = 30;
constexpr int kGap = 16;
constexpr int kQueryWidth = 340;
constexpr int kTableLeft = 440;
constexpr int kTableWidth = 480;

/// Cut to so many characters, and escaped.
std::string label(std::string_view text, std::size_t most) {
  std::size_t characters = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if ((text[i] & 0xc0) != 0x80 && ++characters > most) return escaped(text.substr(0, i)) + "…";
  }
  return escaped(text);
}

/// As in a Chebotko diagram.
std::string_view mark_of(const Column& column) {
  switch (column.role) {
    case Role::kPartition: return "K";
    case Role::kClustering: return column.is_descending ? "C↓" : "C↑";
    case Role::kStatic: return "S";
    case Role::kCounter: return "++";
    case Role::kRegular: break;
  }
  return "";
}

class Diagram {
 public:
  explicit Diagram(const Design& design) : design_(design) {}

  std::string draw() {
    for (const Table* table : all_tables(design_)) {
      const int top = bottom_;
      const int table_bottom = draw_table(*table, top);
      for (const Served& served : design_.served) {
        if (served.table == table) draw_source(served.query->name, "query", top);
      }
      if (bottom_ == top)
        draw_source(table->queries.empty() ? "the walk through buckets" : "the write plan", "support", top);
      bottom_ = std::max(bottom_, table_bottom + kGap);
    }
    for (const Finding& finding : design_.findings) {
      if (finding.kind != Finding::Kind::kRefusal) continue;
      svg_ += fmt::format(R"(<text class="none" x="{}" y="{}">No key can serve it.</text>)", kQueryWidth + 14,
                          bottom_ + 20);
      draw_box(finding.subject.empty() ? finding.place.describe() : finding.subject, "refused");
    }
    return fmt::format(
        R"(<svg viewBox="0 0 {} {}" role="img" aria-label="Each query, with an arrow to its table"><defs>)"
        R"(<marker id="tip" viewBox="0 0 10 10" refX="10" refY="5" markerWidth="7" markerHeight="7" orient="auto">)"
        R"(<path d="M0 0L10 5L0 10z"/></marker></defs>{}</svg>)",
        kTableLeft + kTableWidth + 2, bottom_, svg_);
  }

 private:
  void draw_box(const std::string& name, std::string_view style) {
    svg_ += fmt::format(
        R"(<g class="{}"><rect x="1" y="{}" width="{}" height="{}" rx="15"/><text x="16" y="{}">{}</text></g>)",
        style, bottom_, kQueryWidth, kHead, bottom_ + 20, label(name, 38));
    bottom_ += kHead + kGap / 2;
  }

  void draw_source(const std::string& name, std::string_view style, int table_top) {
    svg_ += fmt::format(
        R"svg(<path class="arrow" d="M{0} {1}C{2} {1} {2} {3} {4} {3}" marker-end="url(#tip)"/>)svg",
        kQueryWidth + 1, bottom_ + kHead / 2, (kQueryWidth + kTableLeft) / 2, table_top + kHead / 2,
        kTableLeft);
    draw_box(name, style);
  }

  /// Gives its lower edge.
  int draw_table(const Table& table, int top) {
    const int height = kHead + kLine * static_cast<int>(table.columns.size()) + 8;
    svg_ += fmt::format(
        R"(<a href="#table-{0}"><g class="{1}"><rect x="{2}" y="{3}" width="{4}" height="{5}" rx="4"/>)"
        R"(<path d="M{2} {6}h{4}"/><text class="name" x="{7}" y="{8}">{0}</text>)",
        escaped(table.name), purpose_of(design_, table).empty() ? "table" : "support", kTableLeft, top,
        kTableWidth, height, top + kHead, kTableLeft + 12, top + 20);
    int baseline = top + kHead - 2;
    for (const Column& column : table.columns) {
      baseline += kLine;
      svg_ += fmt::format(R"(<text class="mark" x="{0}" y="{1}">{2}</text><text x="{3}" y="{1}">{4}</text>)"
                          R"(<text class="type" x="{5}" y="{1}">{6}</text>)",
                          kTableLeft + 12, baseline, mark_of(column), kTableLeft + 44, label(column.name, 32),
                          kTableLeft + kTableWidth - 12, label(column.type(), 19));
    }
    svg_ += "</g></a>\n";
    return top + height;
  }

  const Design& design_;
  std::string svg_;
  int bottom_ = 1;  ///< Of what is drawn on the left.
};

}  // namespace

std::string draw_diagram(const Design& design) {
  return Diagram(design).draw();
}

}  // namespace sibila::design
