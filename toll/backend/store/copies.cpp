#include "toll_store/copies.hpp"

#include "base/files.hpp"
#include "base/state_folder.hpp"
#include "openssl/random.hpp"
#include "progress/position.hpp"
#include "toll_store/journal.hpp"

namespace pairgate::toll::backend {
namespace {

std::filesystem::path presence_folder(const std::filesystem::path& state, ByteView id) {
  return Journal::file_in(state, id).replace_extension("served");
}

bool is_served_elsewhere(const std::filesystem::path& presence,
                         const std::filesystem::path& folder) {
  std::error_code if_missing;
  if (!exists(presence / "folder", if_missing) || FileLock::try_folder(presence)) return false;
  const std::filesystem::path other(view(read_private(presence / "folder", 1 << 16)));
  return exists(other, if_missing) && !equivalent(other, folder, if_missing);
}

}  // namespace

std::optional<FileLock> note_presence(sql::Database& books, const std::filesystem::path& folder,
                                      const std::filesystem::path& state) {
  const std::filesystem::path presence = presence_folder(state, progress::position_of(books).id);
  try {
    make_private_folders(presence);
    write_private(presence / "folder", canonical(folder).string(), Existing::replace);
    return FileLock::wait_for_folder(presence, FileLock::Mode::shared);
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

void part_from_original(sql::Database& books, const std::filesystem::path& folder,
                        const std::filesystem::path& state) {
  progress::Position position = progress::position_of(books);
  if (position.id.empty() || !is_served_elsewhere(presence_folder(state, position.id), folder))
    return;
  const std::filesystem::path journal = Journal::file_in(state, position.id);
  openssl::fill_random(position.id);
  position.is_backup = true;
  Journal(journal).branch(Journal::file_in(state, position.id));
  progress::set_position(books, position);
}

}  // namespace pairgate::toll::backend
