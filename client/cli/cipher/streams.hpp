// The files that `ibe` and `timelock` read and write.
#pragma once

#include <cstdio>

#include "cli/commands.hpp"
#include "cmdline/input/byte_source.hpp"
#include "cmdline/output/file.hpp"
#include "cmdline/output/progress.hpp"

namespace pairgate::cli {

// Reads one stream and writes another.
using Filter = std::function<void(const ByteReader&, const ByteWriter&)>;

// A command's input and output, both open before any work is done.
class Streams {
 public:
  Streams(const CipherOptions& options, OutputFile::Readers readers);
  ~Streams() { progress_.erase(); }

  // Enough of the input for a header. It is read again afterwards.
  ByteView head();

  void encrypt(const Filter& filter, bool is_text = false);
  // Nothing is written unless the whole input opens. The DecryptionError names the file.
  void decrypt(const Filter& filter);

 private:
  std::size_t read(std::span<std::uint8_t> buffer);
  void run(const Filter& filter, const ByteReader& reader);

  std::string path_;
  std::unique_ptr<FileSource> source_;
  OutputFile out_;
  Bytes head_;
  std::size_t head_read_ = 0;
  ProgressBar progress_;
};

// Puts the file's name into a DecryptionError.
template <class Action>
auto opening(const std::string& path, const Action& action) {
  try {
    return action();
  } catch (const DecryptionError& error) {
    throw DecryptionError((path == "-" ? "standard input" : path) + ": " + error.what());
  }
}

}  // namespace pairgate::cli
