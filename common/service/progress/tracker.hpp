// What Progress and Write do, for one dialect, and the part that the two share.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "progress/mark.hpp"
#include "progress/position.hpp"
#include "progress/progress.hpp"

namespace pairgate::progress {

class Tracker {
 public:
  Tracker(std::filesystem::path state, Hooks hooks)
      : state_(std::move(state)), hooks_(std::move(hooks)) {}
  virtual ~Tracker() = default;

  virtual void check(sql::Database& database) = 0;
  virtual std::optional<sql::Statement> checked_row(sql::Database& database,
                                                    const std::string& query) = 0;
  virtual std::optional<Setback> find_setback(sql::Database& database) = 0;
  virtual void leave(sql::Database& /*database*/) {}
  virtual std::optional<std::string> problem() const { return writer_.problem(); }

  // Leaves a transaction open, unless it throws. Each ticket is given back once.
  virtual Write::Ticket begin(sql::Database& database, sql::Access access) = 0;
  virtual void commit(sql::Database& database, const Write::Ticket& ticket) = 0;
  virtual void give_back(const Write::Ticket& /*ticket*/) noexcept {}

 protected:
  const std::filesystem::path& state() const { return state_; }
  MarkWriter& writer() { return writer_; }

  // With the id that it is to have, if it has none.
  Position identified(sql::Database& database) const;
  // The highest count that the mark, or this process, knows of.
  std::int64_t highest(const Bytes& id) const;
  // No writer may have committed since the position was read, or it would seem to be behind.
  std::optional<Setback> judge(const Position& position) const;
  Setback setback(Setback::Kind kind, std::string cause, const Bytes& id) const;

  // For an exclusive transaction. Deals with the setback, if there is one, and stores the position
  // with a count that is past all others.
  void advance(sql::Database& database, Position& position,
               const std::optional<Setback>& found) const;
  void announce(const std::optional<Setback>& found) const;
  // For a count that is committed.
  void note(const Bytes& id, std::int64_t count);
  // The same, for one that was only read. It leaves alone a mark that is as high.
  void note_seen(const Position& position);

 private:
  const std::filesystem::path state_;
  const Hooks hooks_;
  MarkWriter writer_;

  mutable std::mutex noting_;
  Position noted_;  // so that a state folder that fails hides nothing from a running server
};

std::unique_ptr<Tracker> sqlite_tracker(std::filesystem::path state, Hooks hooks);
std::unique_ptr<Tracker> postgres_tracker(std::filesystem::path state, Hooks hooks);

}  // namespace pairgate::progress
