// The files that `ibe` and `timelock` read and write.
#pragma once

#include "cli/commands.hpp"
#include "cmdline/input/byte_source.hpp"
#include "cmdline/output/file.hpp"
#include "cmdline/output/progress.hpp"

namespace pairgate::cli {

struct StreamOptions {
  std::string file;
  std::string out_file = "-";
  bool force = false;
};

// A command that reads FILE, and writes to --out.
template <class Options>
Command add_filter(Command group, Text name,
                   ExitStatus (*body)(const GlobalOptions&, const Options&), Options& options,
                   Text help) {
  const Command command = group.add(name, body, options, help);
  command.argument("FILE", options.file, "What to " + name + ", or - for standard input");
  command.output(options.out_file, options.force,
                 "Made only if all goes well (default: standard output)");
  return command;
}

// Reads one stream and writes another.
using Filter = std::function<void(const ByteReader&, const ByteWriter&)>;

inline std::span<char> as_chars(std::span<std::uint8_t> bytes) {
  return {reinterpret_cast<char*>(bytes.data()), bytes.size()};
}

// A command's input and output, both open before any work is done.
class Streams {
 public:
  Streams(const StreamOptions& options, OutputFile::Readers readers);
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

}  // namespace pairgate::cli
