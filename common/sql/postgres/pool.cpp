#include "postgres/pool.hpp"

#include "postgres/connection.hpp"
#include "postgres/url.hpp"

namespace pairgate::postgres {

Pool::Pool(std::string url, const Schema& schema, Purpose purpose, std::size_t size)
    : url_(std::move(url)), schema_(schema), purpose_(purpose), free_(size) {
  check_url(url_);
  idle_.reserve(size);  // so that taking one back cannot fail
}

Pool::~Pool() = default;

sql::Database Pool::borrow() {
  std::unique_ptr<Connection> connection;
  {
    std::unique_lock lock(mutex_);
    if (!freed_.wait_for(lock, std::chrono::seconds(5), [this] { return free_ > 0; }))
      throw sql::Error(sql::Error::Kind::busy, "every connection to PostgreSQL is in use");
    --free_;
    for (; !connection && !idle_.empty(); idle_.pop_back()) {
      if (idle_.back()->is_ready()) connection = std::move(idle_.back());
    }
  }
  try {
    if (!connection) connection = std::make_unique<Connection>(url_, schema_, purpose_);
  } catch (...) {
    take_back(nullptr);
    throw;
  }
  return sql::Database(std::shared_ptr<Connection>(connection.release(), [this](Connection* used) {
    take_back(std::unique_ptr<Connection>(used));
  }));
}

void Pool::take_back(std::unique_ptr<Connection> connection) {
  const std::scoped_lock lock(mutex_);
  if (connection && !connection->is_lost()) {
    idle_.push_back(std::move(connection));
  } else {
    idle_.clear();  // the others lead to the same server, and each would cost a timeout
  }
  ++free_;
  freed_.notify_one();
}

sql::Database open_alone(const std::string& url, const Schema& schema) {
  check_url(url);
  return sql::Database(std::make_shared<Connection>(url, schema, Purpose::long_work));
}

}  // namespace pairgate::postgres
