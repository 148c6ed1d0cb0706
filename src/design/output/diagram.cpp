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
    case Role::kCounter:
    case Role::kTotal: return "++";
    case Role::kRegular: break;
  }
  return "";
}

class Diagram {
 public:
  Diagram(const Design& design, std::string_view id) : design_(design), id_(id) {}

  std::string draw_queries() {
    for (const Table* table : all_tables(design_)) {
      const int top = bottom_;
      const int table_bottom = draw_table(*table, top);
      for (const Served& served : design_.served) {
        if (served.table == table) draw_source(served.query->name, "query", top);
      }
      if (bottom_ == top)
        draw_source(table->queries.empty() && table->kind != Table::Kind::kBase ? "the walk through buckets"
                                                                                : "the write plan",
                    "support", top);
      bottom_ = std::max(bottom_, table_bottom + kGap);
    }
    for (const Finding& finding : design_.findings) {
      if (finding.kind != Finding::Kind::kRefusal) continue;
      svg_ += fmt::format(R"(<text class="none" x="{}" y="{}">No key can serve it.</text>)", kQueryWidth + 14,
                          bottom_ + 20);
      draw_box(finding.title(), "refused");
    }
    return finish("Each query, with an arrow to its table");
  }

  /// A table that copies from several sources stands beside each, so that no arrows cross.
  std::string draw_copies() {
    for (const SourceTable& source : design_.model.tables) {
      const int top = bottom_;
      int copy_top = top;
      for (const Table& table : design_.tables) {
        const bool is_joined = find_by(table.rows.joins, &source, &Join::table) != nullptr;
        if (table.rows.root != &source && !is_joined) continue;
        draw_arrow(top, copy_top);
        draw_copy(table,
                  table.kind == Table::Kind::kBase ? "base"
                  : table.rows.root != &source     ? "joined"
                  : table.is_counters              ? "totals"
                                                   : "rows",
                  copy_top);
        copy_top += kHead + kGap / 2;
      }
      if (copy_top == top)
        svg_ += fmt::format(R"(<text x="{}" y="{}">It is not stored.</text>)", kQueryWidth + 14, top + 20);
      draw_box(source.name, "source");
      bottom_ = std::max(bottom_, copy_top) + kGap / 2;
    }
    return finish("Each source table, with an arrow to each of its copies");
  }

 private:
  std::string finish(std::string_view description) const {
    return fmt::format(
        R"(<svg id="{0}" viewBox="0 0 {1} {2}" role="img" aria-label="{3}"><defs>)"
        R"(<marker id="{0}-tip" viewBox="0 0 10 10" refX="10" refY="5" markerWidth="7" markerHeight="7" orient="auto">)"
        R"(<path d="M0 0L10 5L0 10z"/></marker></defs>{4}</svg>)",
        id_, kTableLeft + kTableWidth + 2, bottom_, description, svg_);
  }

  void draw_box(const std::string& name, std::string_view style) {
    svg_ += fmt::format(
        R"(<g class="{}"><rect x="1" y="{}" width="{}" height="{}" rx="15"/><text x="16" y="{}">{}</text></g>)",
        style, bottom_, kQueryWidth, kHead, bottom_ + 20, label(name, 38));
    bottom_ += kHead + kGap / 2;
  }

  /// From a box on the left to one on the right, given by their upper edges.
  void draw_arrow(int from, int to) {
    svg_ += fmt::format(
        R"svg(<path class="arrow" d="M{0} {1}C{2} {1} {2} {3} {4} {3}" marker-end="url(#{5}-tip)"/>)svg",
        kQueryWidth + 1, from + kHead / 2, (kQueryWidth + kTableLeft) / 2, to + kHead / 2, kTableLeft, id_);
  }

  void draw_source(const std::string& name, std::string_view style, int table_top) {
    draw_arrow(bottom_, table_top);
    draw_box(name, style);
  }

  std::string_view style_of(const Table& table) const {
    return purpose_of(design_, table).empty() ? "table" : "support";
  }

  void draw_copy(const Table& table, std::string_view holding, int top) {
    svg_ += fmt::format(
        R"(<a href="#table-{0}"><g class="{1}"><rect x="{2}" y="{3}" width="{4}" height="{5}" rx="4"/>)"
        R"(<text class="name" x="{6}" y="{7}">{0}</text><text class="type" x="{8}" y="{7}">{9}</text></g></a>)",
        escaped(table.name), style_of(table), kTableLeft, top, kTableWidth, kHead, kTableLeft + 12, top + 20,
        kTableLeft + kTableWidth - 12, holding);
  }

  /// Gives its lower edge.
  int draw_table(const Table& table, int top) {
    const int height = kHead + kLine * static_cast<int>(table.columns.size()) + 8;
    svg_ += fmt::format(
        R"(<a href="#table-{0}"><g class="{1}"><rect x="{2}" y="{3}" width="{4}" height="{5}" rx="4"/>)"
        R"(<path d="M{2} {6}h{4}"/><text class="name" x="{7}" y="{8}">{0}</text>)",
        escaped(table.name), style_of(table), kTableLeft, top, kTableWidth, height, top + kHead,
        kTableLeft + 12, top + 20);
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
  std::string_view id_;
  std::string svg_;
  int bottom_ = 1;  ///< Of what is drawn on the left.
};

}  // namespace

std::string draw_queries(const Design& design) {
  return Diagram(design, "queries").draw_queries();
}

std::string draw_copies(const Design& design) {
  return Diagram(design, "copies").draw_copies();
}

}  // namespace sibila::design
