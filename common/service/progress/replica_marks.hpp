// On PostgreSQL, each run of a replica has a name, and counts its commits in rows of its own. It
// has one for each lane, and a writer takes a lane to itself, so that no writer waits for another.
//
// Counts say more than a position in PostgreSQL's log does. They come with a dump to a new cluster,
// and they stay behind in a snapshot whose log has since grown.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/lock.hpp"
#include "progress/mark.hpp"

namespace pairgate::progress {

inline constexpr std::size_t lane_count = 32;
using Lanes = std::array<std::int64_t, lane_count>;

// What one replica has acknowledged.
struct ReplicaMark {
  std::string replica{};
  std::int64_t era = 0;  // the database's own count, at the replica's latest commit
  Lanes commits{};

  Numbers numbers() const;
};

std::filesystem::path replica_file(const std::filesystem::path& database_mark,
                                   const std::string& replica);

// Held while the replica runs. Nothing if another holds it, or if it cannot be made.
std::optional<FileLock> try_replica_lock(const std::filesystem::path& file);

// The mark of another replica that has used this state folder, such as this one's previous run.
struct Neighbour {
  ReplicaMark mark;
  std::filesystem::path file;
  std::optional<FileLock> lock;  // only if it has stopped
};

std::vector<Neighbour> neighbours(const std::filesystem::path& database_mark,
                                  const std::string& own_name);

}  // namespace pairgate::progress
