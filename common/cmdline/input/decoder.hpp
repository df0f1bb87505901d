#pragma once

#include <iconv.h>

#include <string>
#include <string_view>

namespace pairgate::cmdline {

// "UTF-16LE", "UTF-16BE", "UTF-32LE" or "UTF-32BE" if a file's first bytes show that; else null.
const char* wide_encoding(std::string_view opening);

// Turns a file's bytes into UTF-8. Bytes that are not UTF-16 or UTF-32 pass unchanged: hex reads
// the same in every code page.
class Decoder {
 public:
  static constexpr std::size_t opening_size = 4;

  // Tells the encoding from the file's first bytes. Throws FileError if they show an archive.
  explicit Decoder(std::string_view opening);
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder();

  // Appends the text to `out`, and returns the bytes it did not use: a character cut short, or
  // everything from a malformed one.
  std::string_view decode(std::string_view bytes, std::string& out);

  const char* encoding() const { return encoding_; }

 private:
  const char* encoding_ = "UTF-8";
  iconv_t converter_ = nullptr;
};

}  // namespace pairgate::cmdline
