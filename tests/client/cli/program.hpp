// The real `pairgate` program, run as a child process.
#pragma once

#include <sys/types.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "server_process/child_process.hpp"

namespace pairgate::test {

using Arguments = std::vector<std::string>;

std::string pairgate_program();

Arguments operator+(Arguments first, const Arguments& second);

// A file that is removed when this goes.
class ScratchFile {
 public:
  explicit ScratchFile(std::string_view content = {});

  const std::string& path() const { return path_; }
  std::string content() const;

 private:
  ScratchFolder folder_;
  std::string path_ = folder_.path() / "some rows";
};

struct Outcome {
  int status = -1;  // -1 if a signal ended it
  std::string out;
  std::string err;

  std::vector<nlohmann::json> json_lines() const;
};

// Paths that take the place of the captured streams, unless empty.
struct Redirection {
  std::string out;
  std::string err;
};

class Program {
 public:
  explicit Program(const Arguments& arguments, const Redirection& redirection = {});
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  // Writes to its standard input, unless it has ended.
  void feed(std::string_view text) const;
  // False if its standard output has fewer lines after a minute.
  bool wait_for_lines(std::size_t count) const;
  std::size_t peak_memory_kib() const;
  // Ends its standard input, and waits for it.
  Outcome finish();

 private:
  ScratchFile out_;
  ScratchFile err_;
  int input_ = -1;
  pid_t pid_ = -1;
};

Outcome run_pairgate(const Arguments& arguments, std::string_view input = {},
                     const Redirection& redirection = {});

}  // namespace pairgate::test
