// PostgreSQL's driver. No call waits on the network for longer than its patience.
#pragma once

#include <libpq-fe.h>

#include <chrono>
#include <map>
#include <optional>
#include <vector>

#include "postgres/link.hpp"
#include "postgres/pool.hpp"

namespace pairgate::postgres {

using Result = std::unique_ptr<PGresult, void (*)(PGresult*)>;

struct Parameter {
  Oid type = 0;
  std::optional<std::vector<std::uint8_t>> bytes{};  // none for NULL
};

class Connection final : public sql::Driver {
 public:
  Connection(const std::string& url, const Schema& schema, Purpose purpose);

  // Whether the next transaction can use it. It notices a server that has hung up.
  bool is_ready() const;
  bool is_lost() const { return !link_; }

  // The statement is prepared once for each connection.
  Result query(const std::string& sql, std::span<const Parameter> parameters);

  // As session.hpp describes. The statement may be empty.
  std::int64_t begin_by_inserting(sql::Access access, const std::string& statement,
                                  std::span<const std::string> arguments);

  sql::Dialect dialect() const override { return sql::Dialect::postgres; }
  void execute(const char* script) override { send(script); }
  std::unique_ptr<sql::Cursor> prepare(const char* sql) override;
  std::int64_t changes() const override { return changes_; }
  void begin(sql::Access access) override;
  void commit() override;
  void roll_back() noexcept override;

 private:
  using Clock = std::chrono::steady_clock;

  // Leaves the session as it finds it.
  Connection(const std::string& url, const Schema& schema);

  void refuse_shared_sessions(const std::string& url);
  std::string server_process();
  PGconn* link() const;
  std::string call_of(const std::string& statement, std::span<const std::string> arguments);
  const std::string& name_of(const std::string& sql, const std::vector<Oid>& types);
  Result send(const char* script);
  Result receive(int was_sent);
  void await(short events, Clock::time_point deadline);
  [[noreturn]] void lose(const std::string& cause);
  [[noreturn]] void fail(const PGresult& result);

  std::string warning_;  // PostgreSQL's latest
  Link link_;            // null once it is lost
  const Schema& schema_;
  Purpose purpose_ = Purpose::checks;
  std::chrono::seconds patience_;
  std::map<std::pair<std::string, std::vector<Oid>>, std::string> prepared_;
  std::int64_t changes_ = 0;
  std::int64_t inserted_ = 0;    // by the latest INSERT, even amid a script
  bool awaits_standby_ = false;  // this transaction does, even if it writes nothing
};

}  // namespace pairgate::postgres
