#include "progress/tracker.hpp"

#include <algorithm>

#include "openssl/random.hpp"
#include "openssl/sha256.hpp"

namespace pairgate::progress {

Position Tracker::identified(sql::Database& database) const {
  constexpr std::size_t id_size = 16;
  Position position = position_of(database);
  if (!position.id.empty()) return position;
  // If this process has known it by an id, it has been put back to before it had that.
  if (const std::scoped_lock lock(noting_); !noted_.id.empty()) {
    position.id = noted_.id;
    return position;
  }
  position.id.resize(id_size);
  if (const Bytes origin = hooks_.identify ? hooks_.identify(database) : Bytes(); origin.empty()) {
    openssl::fill_random(position.id);
  } else {
    const auto digest = openssl::Sha256().add(view_of("pairgate database")).add(origin).finish();
    std::copy_n(digest.begin(), id_size, position.id.begin());
  }
  return position;
}

std::int64_t Tracker::highest(const Bytes& id) const {
  const std::int64_t marked = marked_count(state_, id).value_or(0);
  const std::scoped_lock lock(noting_);
  return id == noted_.id ? std::max(marked, noted_.count) : marked;
}

std::optional<Setback> Tracker::judge(const Position& position) const {
  if (position.is_backup)
    return setback(Setback::Kind::backup, "the database is a backup", position.id);
  const std::int64_t mark = highest(position.id);
  if (position.count >= mark) return std::nullopt;
  return setback(Setback::Kind::behind,
                 "the database has gone back in time (its count of commits is " +
                     std::to_string(position.count) + ", and was " + std::to_string(mark) + ')',
                 position.id);
}

Setback Tracker::setback(Setback::Kind kind, std::string cause, const Bytes& id) const {
  return {kind, std::move(cause), marked_count(state_, id).has_value()};
}

void Tracker::advance(sql::Database& database, Position& position,
                      const std::optional<Setback>& found) const {
  position.count = std::max(position.count, highest(position.id)) + 1;
  position.is_backup = false;
  if (found) position.lifted_to = position.count;
  set_position(database, position);
  if (found && hooks_.on_setback) hooks_.on_setback(database, *found);
}

void Tracker::announce(const std::optional<Setback>& found) const {
  if (found && hooks_.after_setback) hooks_.after_setback(*found);
}

void Tracker::note(const Bytes& id, std::int64_t count) {
  {
    const std::scoped_lock lock(noting_);
    if (id != noted_.id) noted_ = {id};
    noted_.count = std::max(noted_.count, count);
  }
  writer_.raise(mark_file(state_, id), {count});
}

void Tracker::note_seen(const Position& position) {
  std::unique_lock lock(noting_);
  const bool is_noted = position.id == noted_.id && position.count <= noted_.count;
  lock.unlock();
  if (!is_noted || writer_.problem() || marked_count(state_, position.id) < position.count)
    note(position.id, position.count);
}

}  // namespace pairgate::progress
