// The commands backup, restore and rewrap. Each prints one line that says what it did, and throws
// std::invalid_argument if what it was given is wrong.
#pragma once

#include <filesystem>
#include <stdexcept>

#include "settings.hpp"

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

void backup(const Invocation& invocation);
void restore(const Invocation& invocation);
void rewrap(const Invocation& invocation);

}  // namespace pairgate::server
