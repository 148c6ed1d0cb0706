#include "tools/inspect.h"

#include <iostream>

#include "commands.h"

namespace sibila::app {

Action define_inspect(CLI::App& command) {
  const auto folder = std::make_shared<std::string>();
  command.add_option("FOLDER", *folder, "A data folder that no process has open")->required();
  command.footer(R"(It changes nothing. If a file is damaged or missing, it names it and exits with 1.

Examples:
  sibila inspect /var/lib/sibila)");
  return [folder] { return tools::inspect_folder(*folder, std::cout); };
}

}  // namespace sibila::app
