#include "sqlite/vfs.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <memory>
#include <new>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/wipe.hpp"

namespace pairgate::sql::vfs {
namespace {

using Page = std::span<std::uint8_t>;
using Checksum = std::array<std::uint8_t, checksum_bytes>;

// These are fixed by SQLite's file format.
constexpr int reserve_offset = 20;  // of the header's count of bytes that end each page unused
constexpr int smallest_page = 512;
constexpr int write_lock = 0;
constexpr int checkpoint_lock = 1;
constexpr int backfill_lock = 3;  // a checkpoint holds it while it copies
constexpr int take_lock = SQLITE_SHM_LOCK | SQLITE_SHM_EXCLUSIVE;
constexpr int free_lock = SQLITE_SHM_UNLOCK | SQLITE_SHM_EXCLUSIVE;

thread_local std::string temporary_folder;

// The system's own file follows it in memory. SQLite aligns both to eight bytes, and no further.
struct alignas(8) File : sqlite3_file {
  sqlite3_file* inner() { return reinterpret_cast<sqlite3_file*>(this + 1); }

  bool is_database = false;
  bool has_room = false;  // for checksums
  Reading reading;
  std::vector<std::uint8_t> outgoing;
  std::string temporary_name;

  bool is_checkpointing = false;
  bool holds_write_lock = false;
};

static_assert(alignof(File) == 8);

File& file_of(sqlite3_file* file) { return *static_cast<File*>(file); }

template <auto Method, class... Arguments>
auto forward(sqlite3_file* file, Arguments... arguments) {
  sqlite3_file* inner = file_of(file).inner();
  return (inner->pMethods->*Method)(inner, arguments...);
}

// The offset is the seed, so that a page in the wrong place fails too. It is never all zeros.
Checksum checksum_of(Page page, std::int64_t offset) {
  const XXH64_hash_t hash = XXH3_64bits_withSeed(page.data(), page.size() - checksum_bytes, offset);
  XXH64_canonical_t bytes;
  XXH64_canonicalFromHash(&bytes, std::max<XXH64_hash_t>(hash, 1));
  return std::bit_cast<Checksum>(bytes);
}

bool ends_with(Page page, const Checksum& checksum) {
  return std::ranges::equal(page.last(checksum_bytes), checksum);
}

// Whether this is a whole page, and has room for a checksum. A file can gain that room while it is
// open, through another connection.
bool has_checksum(File& file, const std::uint8_t* bytes, int size, std::int64_t offset) {
  if (!file.is_database || size < smallest_page ||
      !std::has_single_bit(static_cast<unsigned>(size)))
    return false;
  if (offset == 0) return file.has_room = bytes[reserve_offset] == checksum_bytes;
  if (file.has_room) return true;
  std::uint8_t reserve = 0;
  forward<&sqlite3_io_methods::xRead>(&file, &reserve, 1, sqlite3_int64{reserve_offset});
  return file.has_room = reserve == checksum_bytes;
}

// Damage to the one byte that says so must not turn the checks off.
bool had_checksum(Page first) {
  const std::uint8_t reserve = std::exchange(first[reserve_offset], checksum_bytes);
  const bool fits = ends_with(first, checksum_of(first, 0));
  first[reserve_offset] = reserve;
  return fits;
}

bool is_cut(File& file, std::int64_t offset) {
  sqlite3_int64 size = 0;
  forward<&sqlite3_io_methods::xFileSize>(&file, &size);
  return size > offset;
}

// SQLite gets the page with zeros for its checksum. So the log has none, and a page that another
// program moves from there into the file is unchecked, rather than bad.
int read_file(sqlite3_file* handle, void* buffer, int size, sqlite3_int64 offset) {
  File& file = file_of(handle);
  if (file.reading.goes_on && !file.reading.goes_on()) return SQLITE_INTERRUPT;
  const int result = forward<&sqlite3_io_methods::xRead>(handle, buffer, size, offset);
  if (result != SQLITE_OK && result != SQLITE_IOERR_SHORT_READ) return result;

  const Page page(static_cast<std::uint8_t*>(buffer), size);
  bool is_bad = false;
  if (has_checksum(file, page.data(), size, offset)) {
    is_bad = result != SQLITE_OK
                 ? is_cut(file, offset)
                 : !ends_with(page, {}) && !ends_with(page, checksum_of(page, offset));
    std::ranges::fill(page.last(checksum_bytes), 0);
  } else if (file.is_database && offset == 0 && size >= smallest_page) {
    is_bad = had_checksum(page);
  }
  if (!is_bad) return result;
  if (!file.reading.bad_page) file.reading.bad_page = offset / size + 1;
  return file.reading.fails_on_bad_page ? SQLITE_CORRUPT : result;
}

int write_file(sqlite3_file* handle, const void* buffer, int size, sqlite3_int64 offset) try {
  File& file = file_of(handle);
  const auto* bytes = static_cast<const std::uint8_t*>(buffer);
  if (!has_checksum(file, bytes, size, offset))
    return forward<&sqlite3_io_methods::xWrite>(handle, buffer, size, offset);
  file.outgoing.assign(bytes, bytes + size);
  const Page page(file.outgoing);
  std::ranges::copy(checksum_of(page, offset), page.last(checksum_bytes).begin());
  const int result = forward<&sqlite3_io_methods::xWrite>(
      handle, static_cast<const void*>(page.data()), size, offset);
  wipe(page.data(), page.size());
  return result;
} catch (const std::bad_alloc&) {
  return SQLITE_IOERR_NOMEM;
}

// Before 3.51.3, a checkpoint can lose commits if another connection restarts the log just as it
// begins (https://sqlite.org/wal.html#walresetbug). So it copies only under the writers' lock,
// which it holds from before it looks at the log. One that does not get the lock is left for later.
int lock_log(sqlite3_file* handle, int first, int count, int flags) {
  File& file = file_of(handle);
  const auto pass = [&](int lock, int how) {
    return forward<&sqlite3_io_methods::xShmLock>(handle, lock, count, how);
  };
  if (count != 1 || (flags & SQLITE_SHM_EXCLUSIVE) == 0) return pass(first, flags);
  if (first == checkpoint_lock) {
    if (std::exchange(file.holds_write_lock, false)) pass(write_lock, free_lock);
    const int result = pass(first, flags);
    file.is_checkpointing = flags == take_lock && result == SQLITE_OK;
    file.holds_write_lock = file.is_checkpointing && pass(write_lock, take_lock) == SQLITE_OK;
    return result;
  }
  if (!file.is_checkpointing) return pass(first, flags);
  if (first == write_lock) {
    if (!file.holds_write_lock && flags == take_lock)
      file.holds_write_lock = pass(write_lock, take_lock) == SQLITE_OK;
    return file.holds_write_lock || flags == free_lock ? SQLITE_OK : SQLITE_BUSY;
  }
  if (first == backfill_lock && flags == take_lock && !file.holds_write_lock) return SQLITE_BUSY;
  return pass(first, flags);
}

int close_file(sqlite3_file* handle) {
  const int result = forward<&sqlite3_io_methods::xClose>(handle);
  std::destroy_at(&file_of(handle));
  return result;
}

// Version 2 has no memory maps, which would pass the checks by.
constexpr sqlite3_io_methods methods{
    .iVersion = 2,
    .xClose = close_file,
    .xRead = read_file,
    .xWrite = write_file,
    .xTruncate = forward<&sqlite3_io_methods::xTruncate>,
    .xSync = forward<&sqlite3_io_methods::xSync>,
    .xFileSize = forward<&sqlite3_io_methods::xFileSize>,
    .xLock = forward<&sqlite3_io_methods::xLock>,
    .xUnlock = forward<&sqlite3_io_methods::xUnlock>,
    .xCheckReservedLock = forward<&sqlite3_io_methods::xCheckReservedLock>,
    .xFileControl = forward<&sqlite3_io_methods::xFileControl>,
    .xSectorSize = forward<&sqlite3_io_methods::xSectorSize>,
    .xDeviceCharacteristics = forward<&sqlite3_io_methods::xDeviceCharacteristics>,
    .xShmMap = forward<&sqlite3_io_methods::xShmMap>,
    .xShmLock = lock_log,
    .xShmBarrier = forward<&sqlite3_io_methods::xShmBarrier>,
    .xShmUnmap = forward<&sqlite3_io_methods::xShmUnmap>,
    .xFetch = nullptr,
    .xUnfetch = nullptr};

sqlite3_vfs* system_vfs() {
  static sqlite3_vfs* const system = sqlite3_vfs_find(nullptr);
  return system;
}

int open_file(sqlite3_vfs* /*ours*/, const char* path, sqlite3_file* handle, int flags,
              int* opened_as) {
  File& file = *new (handle) File{};
  file.is_database = (flags & SQLITE_OPEN_MAIN_DB) != 0;
  if (path == nullptr && !temporary_folder.empty()) {
    std::uint64_t random = 0;
    sqlite3_randomness(sizeof random, &random);
    // SQLite's names end in two zeros. The file loses this one as soon as it is open.
    file.temporary_name = temporary_folder + "/sqlite-" + std::to_string(random) + '\0';
    path = file.temporary_name.c_str();
  }
  const int result = system_vfs()->xOpen(system_vfs(), path, file.inner(), flags, opened_as);
  if (result == SQLITE_OK) {
    file.pMethods = &methods;
  } else {
    std::destroy_at(&file);
    std::memset(handle, 0, sizeof *handle);
  }
  return result;
}

}  // namespace

const char* name() {
  static sqlite3_vfs ours = [] {
    sqlite3_vfs copy = *system_vfs();
    copy.zName = "pairgate";
    copy.szOsFile += sizeof(File);
    copy.xOpen = open_file;
    return copy;
  }();
  [[maybe_unused]] static const int registered = sqlite3_vfs_register(&ours, 0);
  return ours.zName;
}

Reading* reading_of(sqlite3* connection) {
  sqlite3_file* file = nullptr;
  sqlite3_file_control(connection, "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file));
  return file != nullptr && file->pMethods == &methods ? &file_of(file).reading : nullptr;
}

TemporaryFilesIn::TemporaryFilesIn(const std::filesystem::path& folder) {
  temporary_folder = folder;
}

TemporaryFilesIn::~TemporaryFilesIn() { temporary_folder.clear(); }

}  // namespace pairgate::sql::vfs
