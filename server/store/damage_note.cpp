#include <fcntl.h>
#include <unistd.h>

#include <fstream>
#include <system_error>

#include "base/file_descriptor.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "store/setbacks.hpp"

namespace pairgate::store {
namespace {

std::filesystem::path note_beside(const std::filesystem::path& file) {
  return std::filesystem::weakly_canonical(std::filesystem::absolute(file)) += ".damaged";
}

}  // namespace

// A full disk may take the name and not the text, and the name is enough.
bool write_damage_note(const std::filesystem::path& file, const std::string& cause) noexcept {
  try {
    const std::filesystem::path note = note_beside(file);
    const FileDescriptor made(open(note.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
    if (!made.is_open()) return false;
    if (write(made.number(), cause.data(), cause.size()) > 0) fsync(made.number());
    sync_folder(note.parent_path());
    return true;
  } catch (...) {
    return false;
  }
}

std::optional<std::string> read_damage_note(const std::filesystem::path& file) {
  constexpr std::size_t longest_cause = 200;
  std::ifstream note(note_beside(file));
  if (!note) return std::nullopt;
  std::string cause(longest_cause, '\0');
  cause.resize(note.read(cause.data(), longest_cause).gcount());
  return cause.empty() ? "an earlier check found it so" : ascii_prefix(cause, longest_cause);
}

void remove_damage_note(const std::filesystem::path& file) {
  const std::filesystem::path note = note_beside(file);
  if (std::filesystem::remove(note)) sync_folder(note.parent_path());
}

}  // namespace pairgate::store
