#include "cmdline/output/file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <csignal>
#include <system_error>

#include "base/files.hpp"
#include "base/hex.hpp"
#include "openssl/random.hpp"

namespace pairgate::cmdline {
namespace {

namespace fs = std::filesystem;

std::array<char, PATH_MAX> newest_draft{};

void remove_draft_and_end(int number) {
  unlink(newest_draft.data());
  std::signal(number, SIG_DFL);
  std::raise(number);
}

// A draft may hold plaintext. Its name is random, so removing it once it is gone does no harm.
void remove_if_interrupted(const std::string& draft) {
  newest_draft[draft.copy(newest_draft.data(), newest_draft.size() - 1)] = '\0';
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
    struct sigaction now{};
    if (sigaction(number, nullptr, &now) == 0 && now.sa_handler == SIG_DFL)
      std::signal(number, remove_draft_and_end);
  }
}

std::string draft_name(const fs::path& folder) {
  std::array<std::uint8_t, 8> random{};
  openssl::fill_random(random);
  std::string name = folder / (".pairgate-" + to_hex(random));
  remove_if_interrupted(name);
  return name;
}

}  // namespace

OutputFile::OutputFile(const std::string& path, Readers readers, bool may_replace)
    : path_(path), may_replace_(may_replace) {
  std::error_code unknown;
  const bool exists = path != "-" && fs::exists(path_, unknown);
  is_stream_ = path == "-" || (exists && !fs::is_regular_file(path_, unknown));
  if (is_stream_) {
    file_ = FileDescriptor(path == "-" ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                                       : open(path.c_str(), O_WRONLY | O_CLOEXEC));
    require(file_.is_open());
    return;
  }
  if (exists && !may_replace)
    throw std::runtime_error(quoted(path_) + " exists: name a new file, or add --force");
  if (exists) path_ = fs::canonical(path_);  // a link stays a link

  const fs::path folder = fs::absolute(path_).parent_path();
  const mode_t mode = readers == Readers::owner ? 0600 : 0666;
  if (fs::exists("/proc/self/fd", unknown))
    file_ = FileDescriptor(open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode));
  if (file_.is_open()) return;
  // Some file systems have no nameless files.
  draft_ = draft_name(folder);
  file_ = FileDescriptor(open(draft_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode));
  require(file_.is_open());
}

OutputFile::~OutputFile() {
  if (!draft_.empty()) unlink(draft_.c_str());
}

bool OutputFile::is_terminal() const { return isatty(file_.number()) == 1; }

void OutputFile::require(bool succeeded) const {
  if (succeeded) return;
  const int error = errno;
  throw std::system_error(error, std::generic_category(),
                          "cannot write " + (path_ == "-" ? "standard output" : quoted(path_)));
}

void OutputFile::write(ByteView bytes) const {
  require(write_all(file_.number(), {reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
}

bool OutputFile::give_name(const std::string& name) const {
  const std::string own = "/proc/self/fd/" + std::to_string(file_.number());
  return linkat(AT_FDCWD, own.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

void OutputFile::finish() {
  if (is_stream_) return;
  require(fsync(file_.number()) == 0);
  const fs::path folder = fs::absolute(path_).parent_path();
  if (draft_.empty() && !may_replace_) {
    require(give_name(path_));
  } else {
    if (draft_.empty()) require(give_name(draft_ = draft_name(folder)));
    require(move_into_place(draft_, path_, may_replace_ ? Existing::replace : Existing::refuse));
    draft_.clear();
  }
  sync_if_possible(path_);
}

}  // namespace pairgate::cmdline
