// What the server knows of one reader, and when it stops believing it.
#pragma once

#include "toll_store/readers.hpp"

namespace pairgate::toll::backend {

// For one upload. Nothing is written until save().
class ReaderHealth {
 public:
  ReaderHealth(Transaction db, const v1::UploadRequest& request);

  std::int64_t id() const { return reader_.id; }
  // Why, or empty.
  const std::string& quarantine() const { return reader_.quarantine; }
  // A slow clock makes a reader deaf to honest vehicles, so its suspicions count for nothing.
  bool is_punctual() const { return is_punctual_; }

  // The highest number of the upload's queue, in its other runs and in any.
  std::int64_t others_sequence() const { return reader_.others_sequence; }
  std::int64_t reached() const { return std::max(reader_.sequence, reader_.others_sequence); }

  void check_clock(Seconds allowance, Seconds now);
  // Whether the record is new.
  bool take(std::int64_t sequence);
  void count_discarded() { ++reader_.discarded; }
  // If the reader now rejects most traffic, it is quarantined, and this gives the range to void.
  // A plate counts once, so that one silent vehicle cannot do that.
  std::optional<std::pair<Seconds, Seconds>> count_passage(Seconds time, bool is_suspicious,
                                                           const std::optional<std::string>& plate);
  void save(Transaction db, Seconds now);

 private:
  // Both are 0 unless it was suspicious.
  struct Passage {
    Seconds time;
    std::uint64_t tag;  // of its plate
  };

  const v1::UploadRequest& request_;
  StoredReader reader_;
  std::vector<Passage> recent_;
  bool is_punctual_ = true;
};

}  // namespace pairgate::toll::backend
