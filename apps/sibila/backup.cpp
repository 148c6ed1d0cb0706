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
  command.add_option("FILE", arguments->file, help)->required();
  return arguments;
}

}  // namespace

Action define_backup(CLI::App& command) {
  const auto arguments = define_target_and_file(command, "The backup to write; it must not exist");
  command.get_option("--one-node")->description("Only what that node holds");
  command.add_flag("--force", arguments->is_forced, "Go on without the nodes that are down");
  command.footer(R"(Examples:
  sibila backup cql://10.0.0.1 monday.backup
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
  const auto arguments = define_target_and_file(command, "The backup to read");
  arguments->target.allow_new_database();
  command.add_option("--keyspace", arguments->restore.keyspace, "Only this keyspace, and the rights over it");
  command
      .add_flag("--all-roles", arguments->restore.makes_all_roles,
                "Make the roles that are missing, even if they may have been dropped on purpose")
      ->excludes("--keyspace");
  command.footer(R"(Examples:
  sibila restore /var/lib/sibila monday.backup
  sibila restore cql://10.0.0.1 monday.backup --keyspace shop)");
  return [arguments] {
    return tools::restore_backup([&] { return arguments->target.connect_to_one_node(); }, arguments->file,
                                 arguments->restore, std::cout);
  };
}

Action define_verify(CLI::App& command) {
  const auto file = std::make_shared<std::string>();
  command.add_option("FILE", *file, "A backup")->required();
  command.footer("Examples:\n  sibila verify monday.backup");
  return [file] { return tools::verify_backup(*file, std::cout); };
}

}  // namespace sibila::app
