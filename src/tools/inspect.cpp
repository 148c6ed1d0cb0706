#include "tools/inspect.h"

#include "base/plural.h"
#include "base/text.h"
#include "disk/folder.h"
#include "disk/real_file_system.h"
#include "replica/sections.h"
#include "schema/change.h"
#include "store/inspection.h"
#include "tools/display.h"

namespace sibila::tools {
namespace {

/// What one of the store's tables is for.
struct TableRole {
  std::string title;
  /// Null unless it holds that table's rows.
  schema::TablePtr table;
};
using TableRoles = std::map<store::TableId, TableRole>;

Result<TableRoles> read_table_roles(store::Snapshot& snapshot) {
  schema::Schema schema;
  for (const auto& [epoch, change] : TRY(store::list_entries(snapshot, table_of(replica::Section::kLog))))
    TRY(schema::apply_change(schema, change));
  TableRoles roles;
  for (const auto& [keyspace_name, keyspace] : schema.keyspaces) {
    for (const auto& [name, table] : keyspace->tables) {
      roles[table->generation] = {fmt::format("Table {}.{}", keyspace_name, name), table};
      for (const schema::Index& index : table->indexes)
        roles[index.generation] = {fmt::format("Index {}.{}", keyspace_name, index.name)};
    }
  }
  return roles;
}

std::string_view section_title(replica::Section section) {
  switch (section) {
    case replica::Section::kNote: return "Notes for views";
    case replica::Section::kIdentity: return "The node's identity";
    case replica::Section::kLog: return "The schema";
    case replica::Section::kBuilding: return "Index builds";
    case replica::Section::kChanges: return "The logs of changes";
    case replica::Section::kChangeIds: return "The ids of the logged changes";
    case replica::Section::kChangeLogs: return "The list of the logs of changes";
    case replica::Section::kChangeState: return "How far the logs of changes have come";
    case replica::Section::kCluster: return "The cluster's state";
    case replica::Section::kVote: return "The vote on the cluster's next state";
    case replica::Section::kAcceptor: return "Paxos acceptors";
    case replica::Section::kHint: return "Hints";
    case replica::Section::kBatch: return "The batch log";
    case replica::Section::kMark: return "The members' marks";
    case replica::Section::kShardEra: return "The era of its counter shards";
    case replica::Section::kUnrepaired: return "What is yet to be repaired";
    case replica::Section::kCopied: return "What a move has copied";
  }
  return "An unknown part of the node's state";
}

TableRole role_of(store::TableId table, const Result<TableRoles>& roles) {
  if (table >= replica::kFirstSection)
    return {std::string(section_title(static_cast<replica::Section>(table - replica::kFirstSection)))};
  if (roles && roles->contains(table)) return roles->at(table);
  return {fmt::format("Generation {}, {}", table, roles ? "which was dropped" : "whose name cannot be read")};
}

std::string column_title(const TableRole& role, schema::ColumnId id) {
  if (!role.table) return "values";
  if (const schema::Column* column = role.table->find_column(id)) return "column " + printable(column->name);
  return fmt::format("dropped column {}", id);
}

void print_parts(const TableRole& role, const store::Contents& all, std::ostream& out) {
  TextLines lines{{"Part", "Bytes", "Bytes a row", "Encodings"}};
  const auto add = [&](const std::string& name, const store::PartReport& part) {
    const double each = static_cast<double>(part.bytes) / static_cast<double>(all.rows);
    lines.push_back({name, std::to_string(part.bytes), all.rows == 0 ? "" : fmt::format("{:.2f}", each),
                     join(std::vector(part.encodings.begin(), part.encodings.end()))});
  };
  for (const auto& [id, part] : all.columns) add(column_title(role, id), part);
  for (const auto& [name, part] : all.other_parts) add(name, part);
  add("all", {all.bytes()});
  out << aligned(lines, "  ");
}

void print_table(const TableRole& role, std::span<const store::SegmentReport* const> segments,
                 std::ostream& out) {
  TextLines lines{{"Segment", "Run", "Bytes", "Rows", "Deletions", "Pages"}};
  store::Contents all;
  for (const store::SegmentReport* segment : segments) {
    const store::Contents& contents = segment->contents;
    lines.push_back({segment->file, std::to_string(segment->run), std::to_string(segment->bytes)});
    if (segment->is_damaged) {
      lines.back().emplace_back("damaged");
      continue;
    }
    for (const std::uint64_t count : {contents.rows, contents.deletions, contents.pages})
      lines.back().push_back(std::to_string(count));
    all.add(contents);
  }
  out << printable(role.title) << '\n' << aligned(lines, "  ");
  if (all.pages > 0 && segments.front()->table < replica::kFirstSection) print_parts(role, all, out);
  out << '\n';
}

void print_logs(std::span<const store::LogReport> logs, std::ostream& out) {
  TextLines lines{{"Log", "Bytes", "Batches"}};
  for (const store::LogReport& log : logs)
    lines.push_back(
        {log.file, std::to_string(log.bytes), log.is_damaged ? "damaged" : std::to_string(log.batches)});
  out << "Writes that are in no segment yet\n" << aligned(lines, "  ") << '\n';
}

}  // namespace

Result<> inspect_folder(const std::filesystem::path& path, std::ostream& out) {
  const disk::Folder folder = TRY(disk::Folder::claim_to_read(path));
  if (folder.format() < disk::kFormatVersion) {
    return fail(ErrorCode::kIo,
                "The data folder {} has format {}, which has no segments. `sibila serve` upgrades it",
                path.string(), folder.format());
  }
  const std::unique_ptr<disk::FileSystem> files = TRY(disk::open_real_file_system(folder.store_path()));
  store::Inspection inspection = TRY(store::inspect(*files));
  const Result<TableRoles> roles = read_table_roles(inspection.snapshot);

  std::map<store::TableId, std::vector<const store::SegmentReport*>> by_table;
  for (const store::SegmentReport& segment : inspection.segments) by_table[segment.table].push_back(&segment);
  for (const auto& [table, segments] : by_table) print_table(role_of(table, roles), segments, out);
  print_logs(inspection.logs, out);

  if (!inspection.damage.empty()) return fail(ErrorCode::kIo, "{}", join(inspection.damage, "\n"));
  if (!roles) return Failure(roles.error());
  out << fmt::format("{} is whole: {} and {}\n", path.string(),
                     count_of(inspection.segments.size(), "segment"),
                     count_of(inspection.logs.size(), "log"));
  return {};
}

}  // namespace sibila::tools
