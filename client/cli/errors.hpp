#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace pairgate::cli {

enum class ExitStatus {
  success = 0,
  invalid = 1,      // something was judged invalid
  unusable = 2,     // bad usage, unreadable input or unwritable output
  unavailable = 3,  // the service could not be reached, or refused the call
};

// The input cannot be understood from here on. The message leaves out the file's name.
class FileError : public std::runtime_error {
 public:
  explicit FileError(const std::string& cause) : std::runtime_error(cause) {}
  FileError(std::uint64_t line, const std::string& cause)
      : std::runtime_error("line " + std::to_string(line) + ": " + cause) {}
};

}  // namespace pairgate::cli
