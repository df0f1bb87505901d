#pragma once

#include <atomic>
#include <cstddef>
#include <span>
#include <string>

namespace pairgate::service {

// The first four have workers of their own, so that work in one never waits for work in another.
enum class Queue {
  quick,  // single calls, and batches of a few items
  bulk,
  admin,   // whatever may wait on the disk
  decode,  // large requests, before they are admitted to one of the others
  // These are only for a row in a table of RPCs.
  by_cost,  // quick or bulk, as the job's plan says
  at_once,  // none: it is answered however full they are
};

inline constexpr std::size_t queue_count = 4;

// The work for one decoded request. Its functions throw Refusal to end the call.
class Job {
 public:
  // Does what run(0) would on each of the jobs, all of which named this function.
  using Merger = void (*)(std::span<Job* const> jobs);

  struct Plan {
    Queue queue = Queue::quick;  // unless its row names one
    std::size_t slices = 1;      // at least one
    std::size_t memory = 0;      // roughly the bytes that it holds while it waits
    std::size_t items = 1;       // charged against the caller's rate
    // For a job of one slice that is cheaper to run with others, and what it adds to their cost.
    Merger merger = nullptr;
    std::size_t cost = 1;
    // For a job that stores something once its slices have run. One worker calls this, on all the
    // jobs that have come to wait for it, so that they share a commit and no slice waits on disk.
    Merger committer = nullptr;
    // The job waits, on no thread, until this is true.
    const std::atomic<bool>* gate = nullptr;
    // Who takes its turns and holds its memory, if the request itself proves who sent it.
    // NOLINTNEXTLINE(readability-redundant-member-init): it lets callers leave the field out
    std::string holder{};
    std::size_t working_memory = 0;  // what it adds to `memory` from its first slice on
  };

  virtual ~Job() = default;

  virtual Plan plan() const = 0;
  // On workers. Slices run in parallel.
  virtual void run(std::size_t slice) = 0;
  // On a worker, once every slice so far has run: how many more it needs. Their numbers go on from
  // the last, and they are never merged.
  virtual std::size_t next_round() { return 0; }
  // On a worker, after every slice and any commit has run. Returns the encoded response.
  virtual std::string respond() = 0;
};

}  // namespace pairgate::service
