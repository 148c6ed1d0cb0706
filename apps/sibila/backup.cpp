#include "tools/backup/backup.h"

#include <iostream>

#include "commands.h"

namespace sibila::app {
namespace {

struct BackupArguments {
  Target target;
  std::string file;
  tools::RestoreChoices restore;
  bool is_forced = false;
};

std::shared_ptr<BackupArguments> define_target_and_file(CLI::App& command, const char* help) {
  auto arguments = std::make_shared<BackupArguments>();
  arguments->target.define(command);
  command.get_option("TARGET")->required()->default_str("");
  command.add_option("PATH", arguments->file, help)->required();
  return arguments;
}

}  // namespace

Action define_backup(CLI::App& command) {
  const auto arguments = define_target_and_file(
      command,
      "A file that does not exist; or a folder, which gets only what it lacks. End a new one with /");
  command.get_option("--one-node")->description("Only what that node holds");
  command.add_flag("--force", arguments->is_forced, "Go on without the nodes that are down");
  command.footer(R"(Examples:
  sibila backup cql://10.0.0.1 monday.backup
  sibila backup cql://10.0.0.1 backups/
  sibila backup cql://10.0.0.1 monday.backup --force -u admin)");
  return [arguments]() -> Result<> {
    Session session = TRY(arguments->target.connect_to_one_node());
    tools::BackupSource source{.session = session, .skips_down_nodes = arguments->is_forced};
    if (!arguments->target.is_one_node())
      source.reach = std::bind_front(&Target::connect_to_member, &arguments->target);
    return tools::take_backup(source, arguments->file, std::cout);
  };
}

Action define_restore(CLI::App& command) {
  const auto arguments = define_target_and_file(command, "The backup to read; of a folder, the newest");
  arguments->target.allow_new_database();
  command.add_option("--keyspace", arguments->restore.keyspace, "Only this keyspace, and the rights over it");
  command.add_option("--as", arguments->restore.new_name, "Gives it this name, and no role rights over it")
      ->needs("--keyspace")
      ->check([](const std::string& name) { return name.empty() ? "it cannot be empty" : ""; });
  command
      .add_flag("--all-roles", arguments->restore.makes_all_roles,
                "Make the roles that are missing, even if they may have been dropped on purpose")
      ->excludes("--keyspace");
  command.footer(R"(Examples:
  sibila restore /var/lib/sibila monday.backup
  sibila restore cql://10.0.0.1 monday.backup --keyspace shop
  sibila restore cql://10.0.0.1 backups --keyspace shop --as shop_yesterday)");
  return [arguments] {
    return tools::restore_backup([&] { return arguments->target.connect_to_one_node(); }, arguments->file,
                                 arguments->restore, std::cout);
  };
}

Action define_verify(CLI::App& command) {
  const auto file = std::make_shared<std::string>();
  command.add_option("PATH", *file, "A backup, or a folder of them")->required();
  command.footer("Examples:\n  sibila verify monday.backup");
  return [file] { return tools::verify_backup(*file, std::cout); };
}

Action define_prune(CLI::App& command) {
  const auto folder = std::make_shared<std::string>();
  const auto kept = std::make_shared<int>(INT_MAX);
  command.add_option("FOLDER", *folder, "A folder of backups")->required();
  command.add_option("--keep", *kept, "How many of the newest stay. Without it, all do")
      ->check(CLI::Range(1, INT_MAX).description(""));
  command.footer(R"(It also removes the segments that no backup needs, as after one was deleted by hand.

Examples:
  sibila prune backups --keep 7)");
  return [folder, kept] { return tools::prune_backups(*folder, static_cast<std::size_t>(*kept), std::cout); };
}

}  // namespace sibila::app
