#include "base/state_folder.hpp"

#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <stdexcept>
#include <system_error>

#include "base/files.hpp"

namespace pairgate {
namespace {

namespace fs = std::filesystem;

// The XDG specification has a relative path ignored.
bool is_absolute_path(const char* path) { return path != nullptr && *path == '/'; }

}  // namespace

// NOLINTBEGIN(concurrency-mt-unsafe): programs ask as they read their settings, on one thread
fs::path default_state_folder() {
  if (const char* state = std::getenv("XDG_STATE_HOME"); is_absolute_path(state))
    return fs::path(state) / "pairgate";
  const char* home = std::getenv("HOME");
  if (!is_absolute_path(home)) {
    const passwd* user = getpwuid(geteuid());
    home = user != nullptr ? user->pw_dir : nullptr;
  }
  if (!is_absolute_path(home))
    throw std::invalid_argument(
        "this user has no home for the state folder: name one with --state");
  // A service's home is its data folder, so its package makes one beside that.
  fs::path beside = std::string(home) + "-state";
  if (std::error_code unseen;
      beside.parent_path() == "/var/lib" && fs::is_directory(beside, unseen))
    return beside;
  return fs::path(home) / ".local/state/pairgate";
}
// NOLINTEND(concurrency-mt-unsafe)

void make_private_folders(const fs::path& folder) {
  fs::path made;
  for (const fs::path& part : fs::absolute(folder)) {
    const fs::path parent = made;
    made /= part;
    if (std::error_code unseen; fs::is_directory(made, unseen)) continue;
    // Another process may have made it meanwhile.
    if (mkdir(made.c_str(), S_IRWXU) != 0 && (errno != EEXIST || !fs::is_directory(made)))
      throw std::system_error(errno, std::generic_category(), "cannot make " + quoted(made));
    sync_folder(parent);
  }
}

}  // namespace pairgate
