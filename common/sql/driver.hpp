// What a kind of database must provide. sqlite/ and postgres/ hold the two drivers.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>

namespace pairgate::sql {

// What every call here throws when the database fails. The message never holds a bound value.
class Error : public std::runtime_error {
 public:
  enum class Kind {
    full,         // the disk, a quota, or the limit on a file's size
    corrupt,      // damaged, or not a database
    busy,         // another connection kept a lock for five seconds
    unreachable,  // its server is away, and the transaction was not committed
    in_doubt,     // the answer to a commit was lost, so it may have been made, or may yet be
    bad_text,     // a text value that the database cannot hold, which is its sender's fault
    other,
  };

  Error(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

  Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

// The database is another program's, or a newer release's. The message says which, as "it is ...".
class WrongSchema : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

// Throws WrongSchema if the version is past the newest that this release knows.
inline void refuse_newer(std::int64_t version, std::size_t newest) {
  if (version <= static_cast<std::int64_t>(newest)) return;
  throw WrongSchema("it is from a newer release: its schema is version " + std::to_string(version) +
                    ", and this release reads up to version " + std::to_string(newest));
}

enum class Dialect { sqlite, postgres };

enum class Access {
  read,          // sees one moment, and waits for nobody
  write,         // runs alone among writers
  shared_write,  // may run beside others of its kind, and sees what they commit meanwhile
};

// A value in a form that only its own driver knows.
struct Encoded {
  std::uint32_t type;
  std::span<const std::uint8_t> bytes;
};

// The first stands for NULL.
using Value = std::variant<std::monostate, std::int64_t, std::string_view,
                           std::span<const std::uint8_t>, Encoded>;

// As Statement describes.
class Cursor {
 public:
  virtual ~Cursor() = default;

  virtual void restart() = 0;
  // It keeps a copy.
  virtual void set(int position, const Value& value) = 0;
  virtual bool next() = 0;
  virtual bool is_null(int column) const = 0;
  virtual std::int64_t integer(int column) const = 0;
  virtual std::span<const std::uint8_t> view(int column) const = 0;
};

// One connection, as Database and Transaction describe.
class Driver {
 public:
  virtual ~Driver() = default;

  virtual Dialect dialect() const = 0;
  virtual void execute(const char* script) = 0;
  virtual std::unique_ptr<Cursor> prepare(const char* sql) = 0;
  virtual std::int64_t changes() const = 0;

  virtual void begin(Access access) = 0;
  virtual void commit() = 0;
  // Does nothing outside a transaction.
  virtual void roll_back() noexcept = 0;
};

}  // namespace pairgate::sql
