#include "server_process/test_database.hpp"

#include <unistd.h>

#include <atomic>
#include <cstdlib>

#include "postgres/pool.hpp"

namespace pairgate::test {
namespace {

std::string postgres_url() {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes it
  const char* const url = std::getenv("PAIRGATE_TEST_POSTGRES");
  return url ? url : "";
}

}  // namespace

bool has_postgres() { return !postgres_url().empty(); }

TestDatabase::TestDatabase(bool is_postgres) {
  if (!is_postgres) return;
  if (!has_postgres()) throw std::runtime_error("run this through tests/support/postgres.py");
  static std::atomic<int> count = 0;
  const std::string name = "test_" + std::to_string(getpid()) + '_' + std::to_string(++count);
  const std::string server = postgres_url();
  postgres::open_alone(server, {"public", 0, {}})
      .execute(("CREATE DATABASE " + name + " OWNER pairgate").c_str());
  const std::size_t host = server.find('@');
  url_ = "postgresql://pairgate" + server.substr(host, server.rfind('/') + 1 - host) + name;
}

std::vector<std::string> TestDatabase::with(std::vector<std::string> flags) const {
  if (!url_.empty()) flags.insert(flags.end(), {"--database", url_});
  return flags;
}

sql::Database TestDatabase::open(const std::filesystem::path& file, const char* schema) const {
  return url_.empty() ? sql::open_sqlite(file) : postgres::open_alone(url_, {schema, 0, {}});
}

}  // namespace pairgate::test
