#include "reader/queue.hpp"

#include <fstream>
#include <memory>
#include <set>

#include "server_process/child_process.hpp"
#include "support/catch.hpp"
#include "support/seeded.hpp"

namespace pairgate::toll::reader {
namespace {

namespace fs = std::filesystem;

constexpr Seconds morning = 2'000'073'600;

// Its broadcast can be told from its time.
Entry entry_numbered(Seconds number, const std::string& plate = {}) {
  Entry entry{{}, plate, !plate.empty(), day};
  entry.record.set_kind(v1::RECORD_KIND_PASSAGE);
  entry.record.set_time(morning + number);
  entry.record.add_broadcasts(std::string(200, 'b') + std::to_string(number));
  return entry;
}

// A queue, with a server that takes everything.
struct Roadside {
  void start(std::int64_t most_bytes = QueueOptions().most_bytes) {
    queue.reset();
    queue = std::make_unique<Queue>(
        home, QueueOptions{scratch.path() / "keys", "",
                           [this](const std::string& text) { notes += text; }, most_bytes});
  }

  void add(Seconds first, Seconds end) const {
    std::vector<Entry> entries;
    for (Seconds i = first; i < end; ++i) entries.push_back(entry_numbered(i));
    queue->append(entries);
  }

  // Returns the records' numbers, from their times.
  std::vector<Seconds> upload(std::uint64_t epoch) const {
    std::vector<Seconds> numbers;
    for (;;) {
      const v1::UploadRequest request = queue->front(100, 0);
      v1::UploadResponse response;
      response.set_epoch(epoch);
      response.set_send_again(request.keeping().epoch() != epoch);
      for (int i = 0; i < request.records_size() && !response.send_again(); ++i) {
        const Seconds number = request.records(i).time() - morning;
        REQUIRE(request.records(i).broadcasts(0) == entry_numbered(number).record.broadcasts(0));
        numbers.push_back(number);
        response.add_results()->add_verdicts(v1::SIGHTING_VERDICT_ACCEPTED);
      }
      // With no period, a record is kept until the time of its upload.
      v1::UploadRequest sent = request;
      sent.set_clock_time(morning);
      queue->acknowledge(Schedule(), sent, response);
      if (request.records().empty() && !response.send_again()) return numbers;
    }
  }

  void flip(std::size_t bit) const {
    std::fstream file(home / "queue.db", std::ios::in | std::ios::out | std::ios::binary);
    const auto place = static_cast<std::streamoff>(bit / 8);
    const int byte = file.seekg(place).get();
    file.seekp(place).put(static_cast<char>(byte ^ (1 << bit % 8)));
  }

  bool has_plate() const { return !queue->front(1, 0).records(0).plate().empty(); }

  test::ScratchFolder scratch;
  fs::path home = scratch.path() / "reader";
  std::string notes;
  std::unique_ptr<Queue> queue;
};

TEST_CASE("a bad bit in any page stops no queue, changes no record, and loses few") {
  test::Seeded random;
  Roadside whole;
  whole.start();
  whole.add(0, 60);
  whole.upload(0);
  whole.add(60, 120);
  whole.queue.reset();

  constexpr std::size_t page = 4096;
  const std::size_t pages = fs::file_size(whole.home / "queue.db") / page;
  std::size_t noticed = 0;
  std::size_t nearly_whole = 0;
  for (std::size_t i = 0; i < pages; ++i) {
    CAPTURE(i);
    Roadside damaged;
    fs::copy(whole.home, damaged.home);
    damaged.flip(8 * (i * page + 100) + random.below(8 * (page - 108)));
    damaged.start();
    damaged.queue->expire(morning, true);
    damaged.add(120, 121);
    const std::vector<Seconds> sent = damaged.upload(1);
    const std::set<Seconds> distinct(sent.begin(), sent.end());
    CHECK(distinct.contains(120));
    noticed += damaged.notes.find("was damaged") != std::string::npos ? 1 : 0;
    nearly_whole += distinct.size() >= 100 ? 1 : 0;
  }
  CHECK(noticed >= pages - 2);       // nothing here reads the schedule
  CHECK(nearly_whole >= pages - 5);  // but for the schema, the ids, and the roots of two tables
}

TEST_CASE("nor does a bad bit in the file's header") {
  test::Seeded random;
  Roadside whole;
  whole.start();
  whole.add(0, 1);
  whole.queue.reset();
  for (std::size_t byte = 0; byte < 100; ++byte) {
    const std::size_t bit = 8 * byte + random.below(8);
    CAPTURE(bit);
    Roadside damaged;
    fs::copy(whole.home, damaged.home);
    damaged.flip(bit);
    CHECK_NOTHROW([&] {
      damaged.start();
      damaged.add(1, 2);
      CHECK(damaged.upload(0).back() == 1);
    }());
  }
}

TEST_CASE("a queue whose file is cut, or is not a database, starts again") {
  Roadside roadside;
  roadside.start();
  roadside.add(0, 60);
  roadside.queue.reset();
  const std::uintmax_t size = GENERATE(0, 50, 4096, 30'000);
  fs::resize_file(roadside.home / "queue.db", size);
  if (size == 0) std::ofstream(roadside.home / "queue.db-wal") << "what is left";
  roadside.start();
  roadside.add(60, 61);
  CHECK(roadside.upload(0).back() == 60);
  CHECK(roadside.notes.find("was damaged") != std::string::npos);
}

TEST_CASE("what is kept stays within its bound, and the oldest goes first") {
  constexpr std::int64_t bound = 256 << 10;
  Roadside roadside;
  roadside.start(bound);
  for (Seconds first = 0; first < 3000; first += 100) {
    roadside.add(first, first + 100);
    roadside.upload(0);
  }
  const std::vector<Seconds> again = roadside.upload(1);
  REQUIRE(again.size() > 400);
  CHECK(again.front() == 3000 - std::ssize(again));
  roadside.queue.reset();
  CHECK(fs::file_size(roadside.home / "queue.db") < bound * 5 / 4);
}

TEST_CASE("a new run in a live process numbers its records under a new id") {
  Roadside roadside;
  roadside.start();
  roadside.add(0, 2);
  roadside.queue->begin_run();
  roadside.add(2, 3);
  const v1::UploadRequest first = roadside.queue->front(9, 0);
  roadside.queue->drop(first);
  const v1::UploadRequest second = roadside.queue->front(9, 0);
  CHECK(first.records_size() == 2);
  CHECK(second.run().first_sequence() == 3);
  CHECK(second.run().id() != first.run().id());
}

TEST_CASE("a plate that was sealed while the clock was far ahead lives no longer for that") {
  Roadside roadside;
  roadside.start();
  roadside.queue->append(std::array{entry_numbered(400 * day, "B1")});
  roadside.queue->expire(0, false);  // a clock in doubt shortens nothing
  roadside.queue->expire(morning, true);
  roadside.start();
  roadside.queue->expire(morning + day - 1, true);
  CHECK(roadside.has_plate());
  roadside.queue->expire(morning + day, true);
  CHECK_FALSE(roadside.has_plate());
  CHECK(fs::is_empty(roadside.scratch.path() / "keys"));
}

}  // namespace
}  // namespace pairgate::toll::reader
