#include "reader/judge.hpp"

#include <algorithm>
#include <future>
#include <thread>

#include "base/packing.hpp"
#include "openssl/random.hpp"
#include "protocol/hashes.hpp"
#include "protocol/names.hpp"

namespace pairgate::toll::reader {
namespace {

constexpr std::size_t least_for_a_thread = 256;

bool is_spot_record(const v1::Period& period) { return period.scheme() == v1::SCHEME_SPOT_RECORD; }

// A datagram that is here and now.
struct Candidate {
  Datagram* datagram;
  const v1::Period* period;
  Digest token_id{};
  Digest proof{};
  bool is_valid = false;
};

// Each broadcast's own signature is checked first, so that a forged copy cannot hide the true one.
// A token is checked once, however often it was heard.
void verify(std::span<Candidate> candidates, const Sightings& memory,
            const bls::Verifier& verifier) {
  std::vector<VerifyItem> items;
  std::map<Digest, std::size_t> item_of_proof;
  std::map<Bytes, bool> is_signed;  // vehicles send each datagram more than once
  for (Candidate& each : candidates) {
    const Broadcast& broadcast = each.datagram->broadcast;
    const auto [copy, is_first] = is_signed.try_emplace(broadcast.encode());
    if (is_first) copy->second = broadcast.is_signed();
    each.is_valid = copy->second;
    if (!each.is_valid) continue;
    const Digest message = broadcast.message(*each.period);
    Bytes terms;
    put_number(terms, broadcast.interval, 8);
    put_number(terms, broadcast.class_index, 1);
    each.token_id = tagged_hash("heard token", {message, terms});
    each.proof = tagged_hash("heard proof", {each.token_id, broadcast.token_signature});
    if (is_spot_record(*each.period) || memory.has_verified(each.token_id, each.proof)) continue;
    if (item_of_proof.emplace(each.proof, items.size()).second) {
      items.push_back(
          token_item(*each.period, broadcast.class_index, message, broadcast.token_signature));
    }
  }
  if (items.empty()) return;
  const std::vector<Verdict> verdicts = verifier.verify_batch(items);
  for (Candidate& each : candidates) {
    const auto item = item_of_proof.find(each.proof);
    if (item != item_of_proof.end()) each.is_valid = verdicts[item->second].valid;
  }
}

void verify_on_all_cores(std::span<Candidate> candidates, const Sightings& memory,
                         const bls::Verifier& verifier) {
  const std::size_t cores = std::max(1U, std::thread::hardware_concurrency());
  const std::size_t share = std::max(least_for_a_thread, candidates.size() / cores + 1);
  std::vector<std::future<void>> others;
  for (; candidates.size() > share; candidates = candidates.subspan(share)) {
    others.push_back(std::async(std::launch::async, verify, candidates.first(share),
                                std::cref(memory), std::cref(verifier)));
  }
  verify(candidates, memory, verifier);
  for (auto& other : others) other.get();
}

// For each token the sighting that is closest in time, or else its sides of a conflict.
std::vector<Sighting*> fold(std::vector<Sighting*> sightings, Seconds time) {
  const auto rank = [&](const Sighting* each) {
    return std::tuple(each->token_id, !each->is_evidence, std::abs(each->broadcast.time - time));
  };
  std::ranges::sort(sightings, {}, rank);
  std::vector<Sighting*> kept;
  for (Sighting* each : sightings) {
    if (kept.empty() || kept.back()->token != each->token || each->is_evidence)
      kept.push_back(each);
  }
  return kept;
}

// The server holds each broadcast to its record's time, so that may give way a little, to a vehicle
// whose clock is at the edge of the tolerance.
Seconds record_time(const v1::Period& period, Seconds time, std::span<Sighting* const> sightings) {
  Seconds earliest = std::max(time - passage_window, period.start_time());
  Seconds latest = std::min(time + passage_window, period.end_time() - 1);
  for (const Sighting* each : sightings) {
    earliest = std::max(earliest, each->broadcast.time - clock_tolerance(period));
    latest = std::min(latest, each->broadcast.time + clock_tolerance(period));
  }
  return earliest <= latest ? std::clamp(time, earliest, latest) : time;
}

// A vehicle that has enough tokens of its own is clear, whatever else came from its address.
v1::CaseKind suspicion_of(const Schedule& schedule, const Seen& seen,
                          std::span<Sighting* const> sightings) {
  std::vector<const Broadcast*> all;
  std::vector<const Broadcast*> own;
  for (const Sighting* each : sightings) {
    all.push_back(&each->broadcast);
    if (!each->token->is_shared) own.push_back(&each->broadcast);
  }
  const auto judged = [&](const std::vector<const Broadcast*>& valid) {
    return judge_passage(schedule, seen.passage.time, seen.place, seen.passage.seen_class, valid)
        .suspicion;
  };
  const v1::CaseKind alone = judged(own);
  return alone == v1::CASE_KIND_UNSPECIFIED || own.size() == all.size()
             ? alone
             : v1::CASE_KIND_SHARED_TOKEN;
}

Entry entry_at(v1::RecordKind kind, Seconds time, Place place) {
  Entry entry;
  entry.record.set_kind(kind);
  entry.record.set_time(time);
  place.write(*entry.record.mutable_position());
  return entry;
}

void attach(Sighting& sighting, v1::Record& record) {
  record.add_broadcasts(text_of(sighting.broadcast.encode()));
  sighting.report();
}

}  // namespace

Judge::Judge(Seconds start) : coverage_(start) { openssl::fill_random(plate_salt_); }

Findings Judge::judge(const Schedule& schedule, Delivery delivery, Seconds until) {
  Findings out;
  coverage_.add(delivery.coverage);
  if (delivery.clock_stepped) {
    coverage_.forget_before(everything);
    until = everything;
  }
  admit(schedule, std::move(delivery.datagrams), out);

  for (Seen& seen : delivery.passages) {
    const Seconds time = seen.passage.time;
    if (waiting_.size() < max_items && time >= seen.arrival - memory_span &&
        time <= seen.arrival + memory_span) {
      waiting_.push_back(std::move(seen));
    } else {
      ++out.unjudged;
    }
  }
  for (const Seen& seen : waiting_) claim_tokens(seen.passage);
  std::vector<Seen> unripe;
  for (Seen& seen : waiting_) {
    if (seen.passage.time + passage_window >= until) {
      unripe.push_back(std::move(seen));
    } else if (!judge_one(schedule, seen, out)) {
      ++out.unjudged;
    }
  }
  waiting_ = std::move(unripe);

  report_rest(schedule, until - 2 * passage_window, out);
  coverage_.forget_before(sightings_.forget_before(delivery.time - memory_span));
  // Times from before a step cannot be compared with those after it, so it begins again.
  if (delivery.clock_stepped) {
    sightings_ = {};
    coverage_ = Coverage(delivery.time + 1);
  }
  return out;
}

void Judge::admit(const Schedule& schedule, std::vector<Datagram> datagrams, Findings& out) {
  std::vector<Candidate> candidates;
  for (Datagram& each : datagrams) {
    const Broadcast& broadcast = each.broadcast;
    const v1::Period* period = broadcast.period_in(schedule);
    if (period && is_here_and_now(*period, broadcast, each.time, each.place)) {
      candidates.push_back({&each, period});
      continue;
    }
    ++out.ignored;
    // Its period may be in the schedule by the time that its passage is judged.
    if (std::abs(broadcast.time - each.time) <= widest_clock_tolerance &&
        (!schedule.newest() || broadcast.time >= schedule.newest()->end_time()))
      coverage_.miss(each.time, each.time);
  }
  verify_on_all_cores(candidates, sightings_, verifier_);
  for (const Candidate& each : candidates) {
    if (each.is_valid) {
      sightings_.add(*each.period, std::move(*each.datagram), each.token_id, each.proof);
    } else {
      ++out.invalid;
    }
  }
}

void Judge::claim_tokens(const Passage& passage) {
  if (!passage.sources) return;
  const Digest vehicle =
      tagged_hash("seen plate", {plate_salt_, view_of(plate_key(passage.plate).value_or(""))});
  for (const Sighting* each : sightings_.near(passage)) {
    HeardToken& token = *each->token;
    if (token.vehicle.value_or(vehicle) != vehicle) token.is_shared = true;
    token.vehicle = vehicle;
  }
}

bool Judge::judge_one(const Schedule& schedule, const Seen& seen, Findings& out) {
  const Passage& passage = seen.passage;
  const v1::Period* period = schedule.at(passage.time);
  if (!period) return false;
  const v1::Allowances& allowances = period->tariff().allowances();
  const bool is_spot = is_spot_record(*period);
  if (!is_spot && !passage.sources) return false;

  const std::vector<Sighting*> heard = fold(sightings_.near(passage), passage.time);
  // A vehicle's own flood must not excuse it, though that of the whole road does.
  const bool is_whole = passage.sources || heard.size() <= max_record_broadcasts;
  // A passage from the future shows that the camera keeps another time.
  const bool is_fair = coverage_.covers(seen, allowances.reach_metres() / 2.0) &&
                       passage.time <= seen.arrival + passage_window && is_whole;
  // The server would judge it.
  if (is_spot && !is_fair) return false;

  Entry entry =
      entry_at(v1::RECORD_KIND_PASSAGE, record_time(*period, passage.time, heard), seen.place);
  v1::Record& record = entry.record;
  for (Sighting* each : heard) {
    if (record.broadcasts().size() < static_cast<int>(max_record_broadcasts) &&
        is_here_and_now(*period, each->broadcast, record.time(), seen.place))
      attach(*each, record);
  }
  if (!is_spot && is_fair) record.set_suspicion(suspicion_of(schedule, seen, heard));
  const bool is_suspect = record.suspicion() != v1::CASE_KIND_UNSPECIFIED;
  out.suspicions += is_suspect ? 1 : 0;

  entry.plate = passage.plate;
  entry.sends_plate = is_spot || is_suspect;
  entry.plate_life =
      is_spot ? settlement_start(*period) - record.time() : allowances.upload_seconds();
  if (entry.sends_plate && class_index(period->tariff(), passage.seen_class))
    record.set_seen_class(lower_case(passage.seen_class));
  if (entry.sends_plate || !record.broadcasts().empty()) out.entries.push_back(std::move(entry));
  return is_fair;
}

void Judge::report_rest(const Schedule& schedule, Seconds before, Findings& out) {
  sightings_.review(before, [&](Sighting& sighting) {
    if (is_spot_record(*schedule.find(sighting.broadcast.period))) return;
    const auto has_room = [&](const v1::Record& record) {
      return record.kind() == v1::RECORD_KIND_BROADCASTS && record.time() == sighting.time &&
             Place::of(record.position()) == sighting.place &&
             record.broadcasts().size() < static_cast<int>(max_record_broadcasts);
    };
    if (out.entries.empty() || !has_room(out.entries.back().record))
      out.entries.push_back(entry_at(v1::RECORD_KIND_BROADCASTS, sighting.time, sighting.place));
    attach(sighting, out.entries.back().record);
  });
}

}  // namespace pairgate::toll::reader
