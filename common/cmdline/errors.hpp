#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace pairgate::cmdline {

enum class ExitStatus {
  success = 0,
  invalid = 1,      // something was judged invalid, or a row failed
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

inline std::string file_name(const std::string& path) {
  return path == "-" ? "standard input" : path;
}

// Runs an action that reads `path`, and puts the file's name into its Error.
template <class Error = FileError, class Action>
auto naming_file(const std::string& path, const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    throw Error(file_name(path) + ": " + error.what());
  }
}

}  // namespace pairgate::cmdline
