// Guards on a data folder's database.
#pragma once

#include <filesystem>
#include <memory>
#include <stdexcept>

#include "settings.hpp"
#include "store/store.hpp"

namespace pairgate::server {

// Keeps other servers, and a rewrap, off a data folder until it is destroyed or the process ends.
class DataLock {
 public:
  class Held : public std::runtime_error {
   public:
    using std::runtime_error::runtime_error;
  };

  // The folder must exist. Throws Held, or another std::runtime_error if it cannot be locked.
  explicit DataLock(const std::filesystem::path& data_folder);
  DataLock(const DataLock&) = delete;
  DataLock& operator=(const DataLock&) = delete;
  ~DataLock();

 private:
  int descriptor_;
};

// Makes a database only for a folder that has never had one. A lost one throws
// std::invalid_argument: a server without it would call good signatures unknown.
std::unique_ptr<store::Store> open_store_of(const Settings& settings);

}  // namespace pairgate::server
