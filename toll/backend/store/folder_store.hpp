#pragma once

#include <map>
#include <mutex>

#include "base/lock.hpp"
#include "sqlite/durable.hpp"
#include "toll_store/store.hpp"

namespace pairgate::toll::backend {

class FolderStore final : public Store {
 public:
  // Makes what a new folder lacks. Throws std::invalid_argument if the books cannot be used.
  explicit FolderStore(std::filesystem::path folder, Surroundings surroundings = {});

  static std::filesystem::path books_file(const std::filesystem::path& folder) {
    return folder / "books.db";
  }
  static std::filesystem::path sightings_file(const std::filesystem::path& folder,
                                              std::uint32_t period) {
    return folder / "road" / (std::to_string(period) + ".db");
  }

  // After start(). While it is held, a copy that is served on this machine goes its own way.
  std::optional<FileLock> note_presence();

  bool try_to_scrub() override;
  void rewrite_vehicles() override;
  void check_book_pages(const std::function<bool()>& goes_on) override;
  void check_sighting_pages(const std::function<bool()>& goes_on) override;
  std::optional<Seconds> database_time() override { return std::nullopt; }
  void create_sightings(Transaction db, std::uint32_t period) override;
  std::shared_ptr<SightingStore> sightings(std::uint32_t period, bool is_timed) override;
  bool try_to_purge_sightings(std::uint32_t period) override;

 private:
  struct OpenSightings {
    std::shared_ptr<SightingStore> store;
    std::uint64_t inode = 0;
  };

  std::shared_ptr<sql::Database> borrow(Use use) override;
  std::string place(Snapshot db) const override;
  std::optional<std::string> lost_sightings(Snapshot db, std::uint32_t period) override;
  void accept_sightings(Transaction db, std::uint32_t period) override;

  std::filesystem::path folder_;
  std::mutex writing_;
  sql::Database writer_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<sql::Database>> idle_;
  std::map<std::uint32_t, OpenSightings> sightings_;
};

}  // namespace pairgate::toll::backend
