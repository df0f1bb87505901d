#pragma once

#include <string_view>

namespace pairgate::cmdline {

// Standard output or standard error, unbuffered. A failure is a std::system_error, so that lost
// results never pass for success.
class Stream {
 public:
  static Stream standard_output();
  static Stream standard_error();

  void write(std::string_view text) const;
  bool is_terminal() const;
  // In characters.
  std::size_t width() const;

 private:
  Stream(int descriptor, const char* name) : descriptor_(descriptor), name_(name) {}

  int descriptor_;
  const char* name_;
};

// A line on standard output, or on standard error. Both make it safe on a terminal.
void say(std::string_view line);
void note(std::string_view line);

}  // namespace pairgate::cmdline
