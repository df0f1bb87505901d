#include "cli/cipher/streams.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/files.hpp"
#include "ibe/input.hpp"

namespace pairgate::cli {
namespace {

constexpr std::size_t head_size = 2048;

// A nameless copy of a ciphertext, so that it can be read twice.
class Spool {
 public:
  Spool() {
    std::string name = std::filesystem::temp_directory_path() / "pairgate-XXXXXX";
    file_ = FileDescriptor(mkostemp(name.data(), O_CLOEXEC));
    require(file_.is_open() && unlink(name.c_str()) == 0);
  }

  void write(std::span<char> bytes) {
    require(write_all(file_.number(), {bytes.data(), bytes.size()}));
  }
  void rewind() { require(lseek(file_.number(), 0, SEEK_SET) == 0); }

  std::size_t read(std::span<std::uint8_t> buffer) {
    const ssize_t count = ::read(file_.number(), buffer.data(), buffer.size());
    require(count >= 0);
    return count;
  }

 private:
  static void require(bool succeeded) {
    if (succeeded) return;
    throw std::system_error(errno, std::generic_category(),
                            "cannot keep the ciphertext in $TMPDIR while it is checked; use --out");
  }

  FileDescriptor file_;
};

}  // namespace

Streams::Streams(const StreamOptions& options, OutputFile::Readers readers)
    : path_(options.file),
      source_(naming_file(path_, [&] { return std::make_unique<FileSource>(path_); })),
      out_(options.out_file, readers, options.force) {}

ByteView Streams::head() {
  Bytes head(head_size);
  std::size_t size = 0;
  for (std::size_t count = 1; count > 0 && size < head.size(); size += count)
    count = read(std::span(head).subspan(size));
  head.resize(size);
  return head_ = std::move(head);
}

std::size_t Streams::read(std::span<std::uint8_t> buffer) {
  if (head_read_ < head_.size()) {
    const std::size_t count = ibe::reader_of(ByteView(head_).subspan(head_read_))(buffer);
    head_read_ += count;
    return count;
  }
  if (const auto share = source_->share_read(); share && !out_.is_terminal())
    progress_.show(share, "");
  return naming_file(path_, [&] { return source_->read(as_chars(buffer)); });
}

void Streams::run(const Filter& filter, const ByteReader& reader) {
  filter(reader, [this](ByteView bytes) { out_.write(bytes); });
  out_.finish();
}

void Streams::encrypt(const Filter& filter, bool is_text) {
  if (out_.is_terminal() && !is_text)
    throw std::invalid_argument("a ciphertext is not for a terminal: give --out, or redirect it");
  run(filter, [this](std::span<std::uint8_t> buffer) { return read(buffer); });
}

void Streams::decrypt(const Filter& filter) {
  const ByteReader input = [this](std::span<std::uint8_t> buffer) { return read(buffer); };
  const ByteWriter nowhere = [](ByteView /*plaintext*/) {};
  naming_file<DecryptionError>(path_, [&] {
    if (!out_.is_stream()) {
      run(filter, input);
    } else if (path_ != "-" && source_->share_read()) {
      filter(input, nowhere);
      source_ = naming_file(path_, [&] { return std::make_unique<FileSource>(path_); });
      run(filter, input);
    } else {
      Spool spool;
      const ByteReader copying = [&](std::span<std::uint8_t> buffer) {
        const std::size_t count = read(buffer);
        spool.write(as_chars(buffer.first(count)));
        return count;
      };
      filter(copying, nowhere);
      spool.rewind();
      run(filter, [&](std::span<std::uint8_t> buffer) { return spool.read(buffer); });
    }
  });
}

}  // namespace pairgate::cli
