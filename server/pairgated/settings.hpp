// What pairgated has been asked to do, by its command line and its settings file.
#pragma once

#include "daemon/settings.hpp"

namespace pairgate::server {

using Settings = service::Settings;

struct Invocation {
  enum class Command {
    serve,
    backup,
    restore,
    rewrap,
    move_secrets,
    reset_admin,
    move,
    suspend,
    trust_clock
  };

  Command command = Command::serve;
  Settings settings;
  std::filesystem::path backup_file;  // to write, or to restore
  std::string target_database;        // for move
  // For rewrap, the new wrapping key. For restore, the backup's, if that is not the current one.
  secrets::WrappingFiles other_wrapping;
  bool makes_key = false;  // for rewrap, in the state folder
};

// Nothing if the command line asked for help or the version, which has then been printed. Throws
// std::invalid_argument if it or the settings file is wrong, or asks for something that is refused.
std::optional<Invocation> parse_invocation(int argc, const char* const* argv);

}  // namespace pairgate::server
