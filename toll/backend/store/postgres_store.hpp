#pragma once

#include "postgres/pool.hpp"
#include "toll_store/store.hpp"

namespace pairgate::toll::backend {

const postgres::Schema& postgres_schema();

// Its schema must be there: see postgres::Start.
class PostgresStore final : public Store {
 public:
  explicit PostgresStore(const std::string& url, Surroundings surroundings = {});
  ~PostgresStore() override;

  // It changes with every write to the callers.
  std::int64_t revision();

  bool try_to_scrub() override { return true; }
  void rewrite_vehicles() override;
  void check_book_pages(const std::function<bool()>& /*goes_on*/) override {}
  void check_sighting_pages(const std::function<bool()>& /*goes_on*/) override {}
  std::optional<Seconds> database_time() override;
  void create_sightings(Transaction db, std::uint32_t period) override;
  std::shared_ptr<SightingStore> sightings(std::uint32_t period, bool is_timed) override;
  bool try_to_purge_sightings(std::uint32_t period) override;

 private:
  std::shared_ptr<sql::Database> borrow(Use use) override;
  std::string place(Snapshot db) const override;
  std::optional<std::string> lost_sightings(Snapshot db, std::uint32_t period) override;
  void accept_sightings(Transaction db, std::uint32_t period) override {
    create_sightings(db, period);
  }

  std::string url_;
  // Apart, so that writers who wait their turn hold up no reader.
  postgres::Pool readers_;
  postgres::Pool writers_;
  postgres::Pool checks_;
};

}  // namespace pairgate::toll::backend
