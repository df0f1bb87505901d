// A roadside reader, apart from its radio and its camera.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "protocol/broadcast.hpp"
#include "protocol/link.hpp"

namespace pairgate::toll {

// A passage is matched with what was heard this long before and after it. It is judged once that
// time is over, and accuses nobody unless the reader was listening at its place through all of it.
inline constexpr Seconds passage_window = 5;
// Of one passage.
inline constexpr std::size_t max_sources = 16;

struct ReaderOptions {
  std::string name;
  ClientOptions server{};  // the verify server
  Place place{};
  Clock clock{};  // in place of the system's
  // Says which readers share that clock, and so may erase one another's expired keys.
  std::string clock_name{};
  std::filesystem::path state{};  // for the plates' keys; if empty, default_state_folder()
  std::string admission{};        // as PutCaller gave it, if it is at hand
  // Is told what went wrong without stopping the reader, from any thread.
  std::function<void(const std::string&)> note{};
};

// A vehicle as the camera saw it.
struct Passage {
  Seconds time = 0;
  std::string plate{};
  std::string seen_class{};  // empty if the camera could not tell
  // The radio addresses that the direction finder traced to it, which are none for a silent one.
  // Nothing if the reader cannot tell.
  std::optional<std::vector<std::string>> sources{};
};

struct ReaderCounts {
  std::uint64_t datagrams = 0;
  std::uint64_t junk = 0;     // no broadcast at all, or past a bound
  std::uint64_t ignored = 0;  // not here and now
  std::uint64_t invalid = 0;
  std::uint64_t passages = 0;
  std::uint64_t unjudged = 0;  // passages that met an outage, or could not be matched
  std::uint64_t suspicions = 0;
  std::uint64_t conflicts = 0;  // and blocked tokens, as the server told
  std::uint64_t refused = 0;    // records that the server would never take
  std::uint64_t resent = 0;     // records sent again, after the server's setbacks
  std::uint64_t backlog = 0;    // records that wait
  std::uint32_t periods = 0;    // in its copy of the schedule
  std::string quarantine{};     // the server's reason, if any
};

// Its state is in one folder, but for the plates' keys. hear() and see() never wait on the disk or
// the network, and may be called from any thread while the others run.
class Reader {
 public:
  // Makes the folder if need be. Throws std::invalid_argument if another reader has it.
  Reader(const std::filesystem::path& folder, ReaderOptions options);
  ~Reader();

  void move_to(Place place);
  // `source` is the sender's radio address.
  void hear(ByteView datagram, std::string_view source);
  void see(Passage passage);
  // Datagrams may have been lost from the one time to the other.
  void miss(Seconds from, Seconds until);

  // Verifies, in one batch, what is old enough for no more of it to come, and queues its records on
  // disk. It needs no server, but a new folder has no schedule until its first upload(). With
  // `all`, it waits for nothing. If the disk fails it throws, and the next call tries again.
  void judge(bool all = false);
  // The same, for a radio that may lag: hear() and miss() have been told of all before this time.
  void judge_until(Seconds time);
  // Fetches the schedule if need be, uploads the whole queue, and answers for the plates that are
  // wanted. With nothing queued it reports the reader's health. A server that has had a setback is
  // first given back what it lost: the schedule, the reader's credential, and its records. Throws
  // ServiceError, or KeyListError for a schedule that does not continue its copy, and then loses
  // nothing.
  void upload();

  ReaderCounts counts() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pairgate::toll
