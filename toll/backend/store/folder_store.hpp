#pragma once

#include <map>
#include <mutex>

#include "sqlite/durable.hpp"
#include "toll_store/store.hpp"

namespace pairgate::toll::backend {

class FolderStore final : public Store {
 public:
  // Makes what a new folder lacks. Throws std::invalid_argument if the books cannot be used.
  explicit FolderStore(std::filesystem::path folder);

  static std::filesystem::path books_file(const std::filesystem::path& folder) {
    return folder / "books.db";
  }
  std::filesystem::path sightings_file(std::uint32_t period) const;

  bool try_to_scrub() override;
  void create_sightings(Transaction db, std::uint32_t period) override;
  std::shared_ptr<SightingStore> sightings(std::uint32_t period, bool is_timed) override;
  bool try_to_purge_sightings(std::uint32_t period) override;

  // Writes a new data folder, while servers run. Throws std::invalid_argument if it exists.
  void back_up(const std::filesystem::path& target);

 private:
  std::shared_ptr<sql::Database> borrow(Use use) override;

  std::filesystem::path folder_;
  std::mutex writing_;
  sql::Database writer_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<sql::Database>> idle_;
  std::map<std::uint32_t, std::shared_ptr<SightingStore>> sightings_;
};

}  // namespace pairgate::toll::backend
