#include "progress/mark.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <stdexcept>
#include <system_error>
#include <thread>
#include <utility>

#include "base/file_descriptor.hpp"
#include "base/files.hpp"
#include "base/hex.hpp"
#include "base/packing.hpp"
#include "base/state_folder.hpp"
#include "openssl/sha256.hpp"

namespace pairgate::progress {
namespace {

namespace fs = std::filesystem;

// The numbers, of eight bytes each, and then the first eight of their SHA-256.
constexpr std::size_t word = 8;
// No database gets this far, and there is room to count on from it.
constexpr std::uint64_t highest_number = std::uint64_t{1} << 62;

std::uint64_t checksum(ByteView bytes) {
  const openssl::Sha256::Digest digest = openssl::Sha256().add(bytes).finish();
  return number_in(ByteView(digest).first(word));
}

FileDescriptor open_mark(const fs::path& file, int flags) {
  return FileDescriptor(open(file.c_str(), flags | O_CLOEXEC | O_NONBLOCK, S_IRUSR | S_IWUSR));
}

// A holder keeps it for microseconds, unless it has been frozen.
bool lock_briefly(const FileDescriptor& mark, int operation) {
  for (int tries = 0; flock(mark.number(), operation | LOCK_NB) != 0; ++tries) {
    if (errno != EWOULDBLOCK || tries == 2000) return false;
    std::this_thread::sleep_for(std::chrono::microseconds(tries < 20 ? 20 : 1000));
  }
  return true;
}

std::optional<Numbers> numbers_in(const FileDescriptor& mark) {
  std::array<std::uint8_t, 512> bytes{};
  const ssize_t size = pread(mark.number(), bytes.data(), bytes.size(), 0);
  return decode_mark(ByteView(bytes).first(std::max<ssize_t>(size, 0)));
}

// Gives errno, or 0. The file is opened each time, since the state folder may have been replaced.
int raise_in_file(const fs::path& file, Numbers numbers) {
  FileDescriptor mark = open_mark(file, O_RDWR | O_CREAT);
  if (!mark.is_open() && errno == ENOENT && make_folder_for(file))
    mark = open_mark(file, O_RDWR | O_CREAT);
  if (!mark.is_open() && errno == 0) return ENOENT;
  if (!mark.is_open() || !lock_briefly(mark, LOCK_EX)) return errno;
  const std::optional<Numbers> old = numbers_in(mark);
  if (old) {
    numbers.resize(std::max(numbers.size(), old->size()));
    for (std::size_t i = 0; i < old->size(); ++i) numbers[i] = std::max(numbers[i], (*old)[i]);
    if (numbers == *old) return 0;
  }
  const Bytes bytes = encode_mark(numbers);
  errno = ENOSPC;  // if the write is merely short
  if (pwrite(mark.number(), bytes.data(), bytes.size(), 0) != std::ssize(bytes)) return errno;
  return old || ftruncate(mark.number(), std::ssize(bytes)) == 0 ? 0 : errno;
}

}  // namespace

Bytes encode_mark(const Numbers& numbers) {
  Bytes bytes;
  bytes.reserve(word * (numbers.size() + 1));
  for (const std::int64_t number : numbers) put_number(bytes, number, word);
  put_number(bytes, checksum(bytes), word);
  return bytes;
}

std::optional<Numbers> decode_mark(ByteView bytes) {
  if (bytes.size() < 2 * word || bytes.size() % word != 0) return std::nullopt;
  ByteView rest = bytes.first(bytes.size() - word);
  if (checksum(rest) != number_in(bytes.last(word))) return std::nullopt;
  Numbers numbers;
  for (; !rest.empty(); rest = rest.subspan(word)) {
    const std::uint64_t number = number_in(rest.first(word));
    if (number > highest_number) return std::nullopt;
    numbers.push_back(static_cast<std::int64_t>(number));
  }
  return numbers;
}

fs::path mark_file(const fs::path& state, ByteView id) {
  return state.empty() || id.empty() ? fs::path() : state / "marks" / to_hex(id);
}

bool make_folder_for(const fs::path& file) {
  try {
    make_private_folders(file.parent_path());
    return true;
  } catch (const std::runtime_error&) {
    return false;
  }
}

std::optional<Numbers> read_mark(const fs::path& file) {
  const FileDescriptor mark = open_mark(file, O_RDONLY);
  if (!mark.is_open()) return std::nullopt;
  if (auto numbers = numbers_in(mark)) return numbers;
  // Another process may have been writing it.
  return lock_briefly(mark, LOCK_SH) ? numbers_in(mark) : std::nullopt;
}

void MarkWriter::raise(const fs::path& file, const Numbers& numbers) {
  if (file.empty()) return;
  const std::scoped_lock lock(mutex_);
  if (const int error = raise_in_file(file, numbers); error != 0) {
    failed_ = file;
    error_ = error;
    return;
  }
  if (error_ != 0 && file == failed_) error_ = 0;
  unsynced_.insert(file);
}

void MarkWriter::sync() {
  std::unique_lock lock(mutex_);
  const std::set<fs::path> files = std::exchange(unsynced_, {});
  lock.unlock();
  for (const fs::path& file : files) {
    const FileDescriptor mark = open_mark(file, O_RDONLY);
    if (mark.is_open()) fdatasync(mark.number());
  }
}

std::optional<std::string> MarkWriter::problem() const {
  const std::scoped_lock lock(mutex_);
  if (error_ == 0) return std::nullopt;
  return "cannot write " + quoted(failed_) + " (" + std::generic_category().message(error_) +
         "), so a database that goes back in time could go unnoticed: make the state folder "
         "writable, or give another with --state";
}

}  // namespace pairgate::progress
