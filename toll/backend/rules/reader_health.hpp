// What the server knows of one reader, and when it stops believing it.
#pragma once

#include "base/packing.hpp"
#include "pairgate/toll/v1/verify.pb.h"
#include "protocol/hashes.hpp"
#include "toll_rules/context.hpp"

namespace pairgate::toll::backend {

inline void check_caller_name(std::string_view name) {
  constexpr std::string_view allowed =
      "._-@ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
  require(
      !name.empty() && name.size() <= 64 && name.find_first_of(allowed.substr(0, 4)) != 0 &&
          name.find_first_not_of(allowed) == std::string_view::npos,
      "a caller's name is 1 to 64 letters, digits and . _ - @, starting with a letter or digit");
}

inline void add_reader(Books& books, const std::string& name) {
  books.run(("INSERT INTO readers (id, name) VALUES (" + next_id("readers") +
             ", ?) ON CONFLICT DO NOTHING")
                .c_str(),
            name);
}

// For one upload. Nothing is written until save().
class ReaderHealth {
 public:
  ReaderHealth(Books& books, const v1::UploadRequest& request) : request_(request) {
    add_reader(books, request.reader());
    Rows row(books,
             "SELECT id, quarantine, recent, (SELECT sequence FROM queues WHERE reader = id"
             " AND queue = ?), missing FROM readers WHERE name = ?",
             view_of(request.queue_id()), request.reader());
    row.next();
    id_ = row.integer(0);
    quarantine_ = row.text(1);
    Unpacker recent(row.view(2), "a reader's history");
    for (std::size_t left = row.view(2).size() / (time_bytes + tag_bytes); left > 0; --left)
      recent_.push_back(
          {static_cast<Seconds>(recent.number(time_bytes)), recent.number(tag_bytes)});
    sequence_ = row.integer(3);
    missing_ = row.integer(4);
  }

  std::int64_t id() const { return id_; }
  // Why, or empty.
  const std::string& quarantine() const { return quarantine_; }

  // A slow clock makes a reader deaf to honest vehicles, so its suspicions count for nothing.
  bool is_punctual() const { return is_punctual_; }

  // A request can be slow to arrive, but never early.
  void check_clock(Seconds allowance, Seconds now) {
    const Seconds ahead = request_.clock_time() - now;
    is_punctual_ = -ahead <= allowance + 2;
    if (!quarantine_.empty() || (ahead <= allowance + 2 && -ahead <= allowance + 30)) return;
    quarantine_ = "its clock was " + std::to_string(std::abs(ahead)) + " s " +
                  (ahead > 0 ? "ahead" : "behind") + " at " + time_text(now);
  }

  // Whether the record is new.
  bool take(std::int64_t sequence) {
    if (sequence <= sequence_) return false;
    missing_ += sequence - sequence_ - 1;
    sequence_ = sequence;
    ++records_;
    return true;
  }

  void count_discarded() { ++discarded_; }

  // If the reader now rejects most traffic, it is quarantined, and this gives the range to void.
  // A plate counts once, so that one silent vehicle cannot do that.
  std::optional<std::pair<Seconds, Seconds>> count_passage(
      Seconds time, bool is_suspicious, const std::optional<std::string>& plate) {
    Passage passage{is_suspicious ? time : 0, 0};
    if (is_suspicious && plate) {
      const Digest digest = tagged_hash("suspect", {view_of(*plate)});
      passage.tag = number_in(ByteView(digest).first(tag_bytes)) | 1;
      const auto is_same = [&](const Passage& each) { return each.tag == passage.tag; };
      if (std::any_of(recent_.begin(), recent_.end(), is_same)) return std::nullopt;
    }
    if (recent_.size() == window) recent_.erase(recent_.begin());
    recent_.push_back(passage);

    std::vector<Seconds> rejected;
    rejected.reserve(recent_.size());
    for (const Passage& each : recent_) rejected.push_back(each.time);
    const auto run = std::find(rejected.rbegin(), rejected.rend(), 0) - rejected.rbegin();
    if (run >= longest_run) rejected.erase(rejected.begin(), rejected.end() - run);
    const std::size_t among = rejected.size();
    std::erase(rejected, 0);
    if (run < longest_run && rejected.size() <= window / 2) return std::nullopt;
    quarantine_ = "it rejected " + std::to_string(rejected.size()) + " of its last " +
                  std::to_string(among) + " passages, up to " + time_text(time);
    recent_.clear();
    const auto [first, last] = std::minmax_element(rejected.begin(), rejected.end());
    return std::pair(*first, *last + 1);
  }

  void save(Books& books, Seconds now) const {
    Bytes recent;
    for (const Passage& each : recent_) {
      put_number(recent, each.time, time_bytes);
      put_number(recent, each.tag, tag_bytes);
    }
    books.run(
        "UPDATE readers SET last_time = ?, clock_offset = ?, backlog = ?, records = records + ?,"
        " missing = ?, discarded = discarded + ?, quarantine = ?, recent = ? WHERE id = ?",
        now, request_.clock_time() - now, stored(request_.backlog()), records_,
        std::min(missing_, std::int64_t{1} << 61), discarded_, quarantine_, recent, id_);
    books.run(
        "INSERT INTO queues VALUES (?1, ?2, ?3, ?4) ON CONFLICT (reader, queue) DO UPDATE"
        " SET sequence = ?3, junk = ?4",
        id_, view_of(request_.queue_id()), sequence_,
        std::min(stored(request_.junk()), std::int64_t{1} << 48));
  }

 private:
  static constexpr std::size_t window = 64;
  static constexpr std::ptrdiff_t longest_run = 12;
  static constexpr int time_bytes = 5;
  static constexpr int tag_bytes = 3;

  // Both are 0 unless it was suspicious.
  struct Passage {
    Seconds time;
    std::uint64_t tag;  // of its plate
  };

  const v1::UploadRequest& request_;
  std::int64_t id_ = 0;
  std::string quarantine_;
  bool is_punctual_ = true;
  std::vector<Passage> recent_;
  std::int64_t sequence_ = 0;
  std::int64_t records_ = 0;
  std::int64_t missing_ = 0;
  std::int64_t discarded_ = 0;
};

}  // namespace pairgate::toll::backend
