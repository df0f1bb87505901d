#pragma once

#include <filesystem>
#include <string>

#include "base/bytes.hpp"
#include "base/file_descriptor.hpp"

namespace pairgate::cmdline {

// Where a command's bytes go. A new file has no name until it is whole, so a failure or a kill
// leaves nothing behind. Where files cannot be nameless it is a hidden draft, which a SIGKILL or a
// crash does leave. Failures are std::runtime_error, and name the file.
class OutputFile {
 public:
  enum class Readers { owner, usual };

  // The path "-" is standard output.
  OutputFile(const std::string& path, Readers readers, bool may_replace);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  // Whether it is a pipe, a device or standard output, from which nothing can be taken back.
  bool is_stream() const { return is_stream_; }
  bool is_terminal() const;

  void write(ByteView bytes) const;
  void finish();

 private:
  void require(bool succeeded) const;
  bool give_name(const std::string& name) const;

  std::filesystem::path path_;
  bool may_replace_;
  bool is_stream_ = false;
  std::string draft_;  // its passing name, if it has one
  FileDescriptor file_;
};

}  // namespace pairgate::cmdline
