#include "toll_rules/cases.hpp"

#include "protocol/broadcast.hpp"
#include "toll_rules/ledger.hpp"

namespace pairgate::toll::backend {
namespace {

constexpr int max_evidence_shown = 100;
constexpr int purges_in_a_commit = 500;

std::vector<std::int64_t> some_past_appeal(Books& books, const Schedule& schedule, Seconds now) {
  std::vector<std::int64_t> ids;
  for (Rows closed(books, "SELECT period FROM closed"); ids.empty() && closed.next();) {
    const v1::Period* period = schedule.find(static_cast<std::uint32_t>(closed.integer(0)));
    if (!period) continue;
    Rows rows(books,
              "SELECT id FROM cases WHERE period = ? AND purged = 0 AND state IN (2, 3, 5)"
              " AND decide_time <= ? LIMIT ?",
              period->number(), now - period->tariff().allowances().appeal_seconds(),
              purges_in_a_commit);
    while (rows.next()) ids.push_back(rows.integer(0));
  }
  return ids;
}

// Brings what the ledger holds of a case's fine to this amount.
void post_fine(Books& books, std::int64_t id, Money wanted, const char* why, Seconds now) {
  Rows row(books, "SELECT posted, period, account, vehicle, plate, kind FROM cases WHERE id = ?",
           id);
  row.next();
  const Money change = wanted - row.integer(0);
  const auto period = static_cast<std::uint32_t>(row.integer(1));
  const std::string account = row.text(2);
  post(books,
       {now, v1::ENTRY_KIND_FINE, is_closed(books, period) ? 0 : period, account, row.integer(3),
        row.text(4), "",
        "case " + std::to_string(id) + " (" + name_of(static_cast<v1::CaseKind>(row.integer(5))) +
            ") " + why},
       {{debtor_book(account), change}, {"fines", -change}});
  books.run("UPDATE cases SET posted = ? WHERE id = ?", wanted, id);
}

// After some of its evidence was withdrawn. A false return stands for the tokens that are left.
void weaken(Books& books, std::int64_t id, Seconds now) {
  const v1::Case before = case_numbered(books, id, Detail::summary);
  const std::int64_t left = books.integer("SELECT count(*) FROM evidence WHERE toll_case = ?", id);
  if (before.kind() == v1::CASE_KIND_FALSE_RETURN && left > 0) {
    const Money fine = before.fine() / stored(before.count()) * left;
    books.run("UPDATE cases SET fine = ?, count = ? WHERE id = ?", fine, left, id);
    if (books.integer("SELECT posted FROM cases WHERE id = ?", id) > fine)
      post_fine(books, id, fine, "partly voided", now);
    return;
  }
  post_fine(books, id, 0, "voided", now);
  books.run("UPDATE cases SET state = ?, decide_time = ? WHERE id = ?", v1::CASE_STATE_VOIDED, now,
            id);
  // Its other suspicions count again, unless the operator has ruled on them.
  if (before.state() != v1::CASE_STATE_DISMISSED) {
    books.run("UPDATE suspicions SET toll_case = 0 WHERE plate = ? AND toll_case = ?",
              before.plate(), id);
  }
}

v1::CaseKind commonest_kind(std::span<const Exhibit> exhibits) {
  std::map<v1::CaseKind, int> counts;
  for (const Exhibit& each : exhibits) ++counts[each.evidence.kind()];
  return std::max_element(counts.begin(), counts.end(),
                          [](const auto& a, const auto& b) { return a.second < b.second; })
      ->first;
}

}  // namespace

Exhibit exhibit_of(v1::CaseKind kind, const Sighting& sighting) {
  const auto broadcast = Broadcast::decode(sighting.datagram);
  if (!broadcast) throw std::runtime_error("a stored sighting is damaged");
  Exhibit exhibit{sighting.reader, sighting.time};
  exhibit.evidence.set_kind(kind);
  exhibit.evidence.set_time(broadcast->time);
  broadcast->place.write(*exhibit.evidence.mutable_position());
  exhibit.evidence.set_broadcast(text_of(sighting.datagram));
  return exhibit;
}

std::int64_t open_case(Books& books, const v1::Period& period, const Accusation& accusation,
                       Seconds now) {
  const auto& owner = accusation.owner;
  Rows opened(
      books,
      ("INSERT INTO cases (id, kind, period, plate, vehicle, account, subject, open_time, fine,"
       " count) VALUES (" +
       next_id("cases") + ", ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING id")
          .c_str(),
      accusation.kind, period.number(), accusation.plate, owner ? owner->id : 0,
      owner ? owner->unit.account() : "", accusation.subject, now,
      fine_for(period.tariff(), accusation.kind) * accusation.count, accusation.count);
  if (!opened.next()) return 0;
  const std::int64_t id = opened.integer(0);
  sql::Statement add(books, "INSERT INTO evidence VALUES (?, ?, ?, ?)");
  for (const Exhibit& each : accusation.exhibits)
    add.run(id, each.reader, each.time, view_of(each.evidence.SerializeAsString()));
  return id;
}

void suspect(Books& books, const v1::Period& period, const std::string& plate,
             const Exhibit& exhibit, Seconds now) {
  const v1::Allowances& allowances = period.tariff().allowances();
  const Seconds interval = interval_at(period, exhibit.time);
  Accusation accusation{
      {}, plate, owner_of(books, plate, exhibit.time), bytes_of(std::to_string(interval)), {}};
  const std::int64_t owner = accusation.owner ? accusation.owner->id : 0;
  books.run("INSERT INTO suspicions VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0) ON CONFLICT DO NOTHING",
            plate, interval, owner, period.number(), exhibit.reader, exhibit.time,
            exhibit.time + allowances.suspicion_seconds(),
            view_of(exhibit.evidence.SerializeAsString()));
  if (books.changes() == 0) return;

  const std::string counting =
      " WHERE plate = ? AND vehicle = ? AND toll_case = 0 AND expire_time > ?";
  Rows rows(books,
            ("SELECT reader, time, item FROM suspicions" + counting + " ORDER BY time").c_str(),
            plate, owner, now);
  while (rows.next()) {
    accusation.exhibits.push_back({rows.integer(0), rows.integer(1)});
    accusation.exhibits.back().evidence.ParseFromString(rows.text(2));
  }
  if (accusation.exhibits.size() < allowances.suspicions()) return;
  accusation.kind = commonest_kind(accusation.exhibits);
  books.run(("UPDATE suspicions SET toll_case = ?" + counting).c_str(),
            open_case(books, period, accusation, now), plate, owner, now);
}

v1::Case case_numbered(Books& books, std::int64_t id, Detail detail) {
  Rows row(books,
           "SELECT kind, state, period, plate, account, open_time, decide_time, fine, count,"
           " objection, reason FROM cases WHERE id = ?",
           id);
  if (!row.next()) throw Refusal(Code::not_found, "CASE_NOT_FOUND", "there is no such case");
  v1::Case found;
  found.set_id(id);
  found.set_kind(static_cast<v1::CaseKind>(row.integer(0)));
  found.set_proven(found.kind() == v1::CASE_KIND_CONFLICT ||
                   found.kind() == v1::CASE_KIND_FALSE_RETURN);
  found.set_state(static_cast<v1::CaseState>(row.integer(1)));
  found.set_period(static_cast<std::uint32_t>(row.integer(2)));
  found.set_plate(row.text(3));
  found.set_account(row.text(4));
  found.set_open_time(row.integer(5));
  found.set_decide_time(row.integer(6));
  found.set_fine(row.integer(7));
  found.set_count(row.integer(8));
  found.set_objection(row.text(9));
  found.set_reason(row.text(10));
  if (detail == Detail::summary) return found;

  Rows items(books,
             "SELECT item, name FROM evidence CROSS JOIN readers ON id = reader WHERE toll_case = ?"
             " ORDER BY evidence.rowid LIMIT ?",
             id, max_evidence_shown);
  while (items.next()) {
    v1::Evidence& evidence = *found.add_evidence();
    evidence.ParseFromString(items.text(0));
    evidence.set_reader(items.text(1));
  }
  return found;
}

void record_decision(Books& books, std::int64_t id, v1::CaseState decision,
                     const std::string& reason, Seconds now) {
  const bool upholds = decision == v1::CASE_STATE_UPHELD;
  require(upholds || decision == v1::CASE_STATE_DISMISSED, "a case is upheld or dismissed");
  check_reason("the reason", reason, 0);
  const v1::Case before = case_numbered(books, id, Detail::summary);
  if (before.state() == decision) return;
  if (before.state() == v1::CASE_STATE_VOIDED)
    throw not_now("CASE_CLOSED", "the case is voided, as it rested on voided results");
  if (upholds && books.integer("SELECT purged FROM cases WHERE id = ?", id) != 0)
    throw not_now("CASE_CLOSED", "the case's evidence is purged, so it cannot be upheld");
  post_fine(books, id, upholds ? before.fine() : 0, upholds ? "upheld" : "dismissed", now);
  books.run("UPDATE cases SET state = ?, reason = ?, decide_time = ? WHERE id = ?", decision,
            reason, now, id);
}

void record_objection(Books& books, const Schedule& schedule, std::int64_t id,
                      const std::string& objection, Seconds now) {
  check_reason("the objection", objection, 1);
  const v1::Case before = case_numbered(books, id, Detail::summary);
  if (before.objection() == objection) return;
  if (!before.objection().empty()) throw not_now("CASE_CLOSED", "the case was contested before");
  if (before.state() != v1::CASE_STATE_OPEN && before.state() != v1::CASE_STATE_UPHELD)
    throw not_now("CASE_CLOSED", "the case is " + name_of(before.state()) + ", and has no fine");
  const Seconds last = before.decide_time() +
                       period_of(schedule, before.period()).tariff().allowances().appeal_seconds();
  if (before.state() == v1::CASE_STATE_UPHELD && now >= last)
    throw not_now("CASE_CLOSED", "the time to contest the case ended at " + time_text(last));
  books.run("UPDATE cases SET state = ?, objection = ? WHERE id = ?", v1::CASE_STATE_CONTESTED,
            objection, id);
}

void reassign_deeds(Books& books, const std::string& plate, Seconds now) {
  const auto account_of = [](const std::optional<StoredVehicle>& owner) {
    return owner ? owner->unit.account() : "";
  };
  books.run(
      "UPDATE suspicions SET vehicle = coalesce((SELECT id FROM vehicles WHERE plate_key = ?1"
      " AND start_time <= time AND (end_time = 0 OR end_time > time)), 0) WHERE plate = ?1",
      plate);
  // A false return is the unit's own deed. The last exhibit is the one that names the plate.
  Rows deeds(books,
             "SELECT id, kind, account, (SELECT min(time) FROM evidence WHERE toll_case = id),"
             " (SELECT time FROM evidence WHERE toll_case = id ORDER BY rowid DESC LIMIT 1)"
             " FROM cases WHERE plate = ? AND kind != ? AND state != ? AND purged = 0 ORDER BY +id",
             plate, v1::CASE_KIND_FALSE_RETURN, v1::CASE_STATE_VOIDED);
  while (deeds.next()) {
    const std::int64_t id = deeds.integer(0);
    const auto owner = owner_of(books, plate, deeds.integer(4));
    if (deeds.integer(1) >= v1::CASE_KIND_NO_TOKEN &&
        account_of(owner_of(books, plate, deeds.integer(3))) != account_of(owner)) {
      weaken(books, id, now);  // its suspicions were of two owners
      continue;
    }
    if (account_of(owner) != deeds.text(2)) {
      post_fine(books, id, 0, "was another owner's", now);
      books.run(
          "UPDATE cases SET state = ?, objection = '', reason = '', decide_time = 0"
          " WHERE id = ? AND state != ?",
          v1::CASE_STATE_OPEN, id, v1::CASE_STATE_DISMISSED);
    }
    books.run("UPDATE cases SET vehicle = ?, account = ? WHERE id = ?", owner ? owner->id : 0,
              account_of(owner), id);
  }
}

Voids::Voids(Books& books) {
  Rows rows(books, "SELECT reader, start_time, end_time FROM voids");
  while (rows.next()) ranges_.emplace(rows.integer(0), std::pair(rows.integer(1), rows.integer(2)));
}

bool Voids::covers(std::int64_t reader, Seconds time) const {
  const auto [first, last] = ranges_.equal_range(reader);
  return std::any_of(first, last, [&](const auto& range) {
    return time >= range.second.first && time < range.second.second;
  });
}

void Voids::remove_from(std::vector<Sighting>& sightings) const {
  std::erase_if(sightings, [&](const Sighting& each) { return covers(each.reader, each.time); });
}

std::uint64_t void_evidence(Books& books, std::int64_t reader, Seconds start, Seconds end,
                            Seconds now) {
  const std::string in_range = " WHERE reader = ? AND time >= ? AND time < ?";
  books.run("INSERT INTO voids VALUES (?, ?, ?) ON CONFLICT DO NOTHING", reader, start, end);
  books.run(("DELETE FROM suspicions" + in_range).c_str(), reader, start, end);
  std::set<std::int64_t> touched;
  Rows rows(books, ("DELETE FROM evidence" + in_range + " RETURNING toll_case").c_str(), reader,
            start, end);
  while (rows.next()) touched.insert(rows.integer(0));
  std::erase_if(touched, [&](std::int64_t id) {
    return books.integer("SELECT state FROM cases WHERE id = ?", id) == v1::CASE_STATE_VOIDED;
  });
  for (const std::int64_t id : touched) weaken(books, id, now);
  return touched.size();
}

void purge_expired(Store& store, const Schedule& schedule, Seconds now) {
  while (has_expired(store, schedule, now)) {
    store.write([&](Books& books) {
      books.run(
          books.either("DELETE FROM suspicions WHERE (plate, interval) IN"
                       " (SELECT plate, interval FROM suspicions WHERE expire_time <= ? LIMIT ?)",
                       "DELETE FROM suspicions WHERE ctid ="
                       " ANY(ARRAY(SELECT ctid FROM suspicions WHERE expire_time <= ? LIMIT ?))"),
          now, purges_in_a_commit);
      for (const std::int64_t id : some_past_appeal(books, schedule, now)) {
        books.run("DELETE FROM evidence WHERE toll_case = ?", id);
        // The subject names a token and an interval.
        books.run("UPDATE cases SET purged = 1, subject = ? WHERE id = ?",
                  view_of(std::to_string(-id)), id);
      }
    });
  }
}

bool has_expired(Store& store, const Schedule& schedule, Seconds now) {
  return store.read([&](Books& books) {
    return Rows(books, "SELECT 1 FROM suspicions WHERE expire_time <= ? LIMIT 1", now).next() ||
           !some_past_appeal(books, schedule, now).empty();
  });
}

}  // namespace pairgate::toll::backend
