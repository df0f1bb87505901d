#include "sqlite/shared_file.hpp"

#include <fmt/format.h>

#include <thread>

#include "base/files.hpp"

namespace pairgate::sql {

SharedFile::SharedFile(std::filesystem::path path, const Kind& kind, const char* if_blank)
    : kind_(kind), path_(std::move(path)), database_(open(if_blank)) {}

Database SharedFile::open(const char* if_blank) try {
  if (if_blank != nullptr && is_blank(path_)) throw WrongSchema(if_blank);
  Database opened = open_database(path_, kind_.schema, Journal::rollback);
  path_ = std::filesystem::canonical(path_);
  return opened;
} catch (const std::exception&) {
  rethrow_named();
}

void SharedFile::rethrow_named() const {
  std::string cause;
  try {
    throw;
  } catch (const Error& error) {
    cause = error.what();
    if (error.kind() == Error::Kind::corrupt) {
      cause = fmt::format("it is damaged, or not a {}: {}{}{}", kind_.noun, cause,
                          kind_.remedy.empty() ? "" : "; ", kind_.remedy);
    }
  } catch (const WrongSchema& error) {
    cause = error.what();
  } catch (const std::filesystem::filesystem_error& error) {
    cause = error.code().message();
  }
  std::rethrow_exception(
      kind_.failure(fmt::format("cannot use the {} {}: {}", kind_.noun, quoted(path_), cause)));
}

// It has a file of its own, since a lock on the database would upset SQLite's.
FileLock SharedFile::lock(const std::function<void()>& while_waiting) const {
  while (true) {
    try {
      if (auto held = FileLock::try_lock_file(path_.string() + "-lock")) return std::move(*held);
    } catch (const std::system_error& error) {
      std::rethrow_exception(kind_.failure(error.what()));
    }
    while_waiting();
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

}  // namespace pairgate::sql
