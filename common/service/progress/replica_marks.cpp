#include "progress/replica_marks.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

namespace pairgate::progress {

Numbers ReplicaMark::numbers() const {
  Numbers all(1 + lane_count, era);
  std::copy(commits.begin(), commits.end(), all.begin() + 1);
  return all;
}

std::filesystem::path replica_file(const std::filesystem::path& database_mark,
                                   const std::string& replica) {
  return database_mark.empty() ? std::string() : database_mark.string() + '.' + replica;
}

std::optional<FileLock> try_replica_lock(const std::filesystem::path& file) {
  if (file.empty() || !make_folder_for(file)) return std::nullopt;
  try {
    return FileLock::try_lock_file(file.string() + ".lock");
  } catch (const std::system_error&) {
    return std::nullopt;  // the mark's writer reports a folder that cannot be written
  }
}

std::vector<Neighbour> neighbours(const std::filesystem::path& database_mark,
                                  const std::string& own_name) {
  std::vector<Neighbour> found;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(database_mark.parent_path(), error), end;
       !error && entry != end; entry.increment(error)) {
    const std::filesystem::path& file = entry->path();
    if (file.stem() != database_mark.filename() || !file.has_extension()) continue;
    ReplicaMark mark{file.extension().string().substr(1)};
    if (mark.replica == own_name ||
        mark.replica.find_first_not_of("0123456789abcdef") != std::string::npos)
      continue;
    // First, so that the mark of one that has stopped is its last.
    std::optional<FileLock> lock = try_replica_lock(file);
    if (const auto numbers = read_mark(file); numbers && numbers->size() == 1 + lane_count) {
      mark.era = numbers->front();
      std::copy(numbers->begin() + 1, numbers->end(), mark.commits.begin());
    }
    found.push_back({std::move(mark), file, std::move(lock)});
  }
  return found;
}

}  // namespace pairgate::progress
