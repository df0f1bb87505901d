#include "toll_rules/cases.hpp"

#include "protocol/broadcast.hpp"
#include "toll_rules/handlers.hpp"
#include "toll_rules/registration.hpp"
#include "toll_store/ledger.hpp"
#include "toll_store/periods.hpp"

namespace pairgate::toll::backend {
namespace {

constexpr int purges_in_a_commit = 500;
// With the longest reasons, or with evidence, a page still fits gRPC's default limit on a response.
constexpr std::uint32_t most_summaries_in_a_page = 500;

StoredCase case_numbered(Snapshot db, std::uint64_t id) {
  if (auto found = find_case(db, stored(id))) return *found;
  throw Refusal(Code::not_found, "CASE_NOT_FOUND", "there is no such case");
}

Scope on_case(std::uint64_t id) { return {{Subject::toll_case, std::to_string(id)}}; }

std::vector<std::int64_t> some_past_appeal(Snapshot db, const Schedule& schedule, Seconds now) {
  for (const std::uint32_t number : closed_periods(db)) {
    const v1::Period* period = schedule.find(number);
    if (!period) continue;
    const Seconds decided = now - period->tariff().allowances().appeal_seconds();
    if (auto ids = cases_to_purge(db, number, decided, purges_in_a_commit); !ids.empty())
      return ids;
  }
  return {};
}

// Brings what the ledger holds of a case's fine to this amount. The case must then be saved.
void post_fine(Transaction db, StoredCase& toll_case, Money wanted, const char* why, Seconds now) {
  const v1::Case& shown = toll_case.shown;
  const Money change = wanted - std::exchange(toll_case.posted, wanted);
  post(db,
       {now, v1::ENTRY_KIND_FINE, is_closed(db, shown.period()) ? 0 : shown.period(),
        shown.account(), toll_case.vehicle, shown.plate(), "",
        fmt::format("case {} ({}) {}", shown.id(), name_of(shown.kind()), why)},
       {{book::of_debtor(shown.account()), change}, {book::fines, -change}});
}

// After some of its evidence was withdrawn. A false return stands for the tokens that are left.
void weaken(Transaction db, StoredCase& toll_case, Seconds now) {
  v1::Case& shown = toll_case.shown;
  const std::int64_t left = count_evidence(db, toll_case.id);
  if (shown.kind() == v1::CASE_KIND_FALSE_RETURN && left > 0) {
    shown.set_fine(shown.fine() / stored(shown.count()) * left);
    shown.set_count(left);
    if (toll_case.posted > shown.fine())
      post_fine(db, toll_case, shown.fine(), "partly voided", now);
  } else {
    post_fine(db, toll_case, 0, "voided", now);
    // Its other suspicions count again, unless the operator has ruled on them.
    if (shown.state() != v1::CASE_STATE_DISMISSED) detach_suspicions(db, toll_case);
    shown.set_state(v1::CASE_STATE_VOIDED);
    shown.set_decide_time(now);
  }
  save_case(db, toll_case);
}

v1::CaseKind commonest_kind(std::span<const Exhibit> exhibits) {
  std::map<v1::CaseKind, int> counts;
  for (const Exhibit& each : exhibits) ++counts[each.evidence.kind()];
  return std::ranges::max_element(counts, {}, [](const auto& each) { return each.second; })->first;
}

void record_decision(Transaction db, StoredCase& toll_case, const v1::DecideCaseRequest& request,
                     Seconds now) {
  v1::Case& shown = toll_case.shown;
  const bool upholds = request.decision() == v1::CASE_STATE_UPHELD;
  if (shown.state() == request.decision()) return;
  if (shown.state() == v1::CASE_STATE_VOIDED)
    throw not_now("CASE_CLOSED", "the case is voided, as it rested on voided results");
  if (upholds && toll_case.is_purged)
    throw not_now("CASE_CLOSED", "the case's evidence is purged, so it cannot be upheld");
  post_fine(db, toll_case, upholds ? shown.fine() : 0, upholds ? "upheld" : "dismissed", now);
  shown.set_state(request.decision());
  shown.set_reason(request.reason());
  shown.set_decide_time(now);
  save_case(db, toll_case);
}

void record_objection(Transaction db, const Schedule& schedule, StoredCase& toll_case,
                      const std::string& objection, Seconds now) {
  v1::Case& shown = toll_case.shown;
  if (shown.objection() == objection) return;
  if (!shown.objection().empty()) throw not_now("CASE_CLOSED", "the case was contested before");
  if (shown.state() != v1::CASE_STATE_OPEN && shown.state() != v1::CASE_STATE_UPHELD)
    throw not_now("CASE_CLOSED", "the case is " + name_of(shown.state()) + ", and has no fine");
  const Seconds last = shown.decide_time() +
                       period_of(schedule, shown.period()).tariff().allowances().appeal_seconds();
  if (shown.state() == v1::CASE_STATE_UPHELD && now >= last)
    throw not_now("CASE_CLOSED", "the time to contest the case ended at " + utc_time(last));
  shown.set_state(v1::CASE_STATE_CONTESTED);
  shown.set_objection(objection);
  save_case(db, toll_case);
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

void suspect(Transaction db, const v1::Period& period, const std::string& plate,
             const Exhibit& exhibit, Seconds now) {
  const v1::Allowances& allowances = period.tariff().allowances();
  const Seconds interval = interval_at(period, exhibit.time);
  const auto owner = owner_of(db, plate, exhibit.time);
  const Suspect who{plate, owner ? owner->id : 0};
  const Seconds expire_time = exhibit.time + allowances.suspicion_seconds();
  if (!add_suspicion(db, who, period.number(), interval, exhibit, expire_time)) return;

  const std::vector<Exhibit> exhibits = pending_suspicions(db, who, now);
  if (exhibits.size() < allowances.suspicions()) return;
  const Accusation accusation{commonest_kind(exhibits), plate, owner,
                              bytes_of(std::to_string(interval)), exhibits};
  attach_suspicions(db, who, now, open_case(db, period, accusation, now));
}

void reassign_cases(Transaction db, const std::string& plate, Seconds now) {
  const auto account_of = [](const std::optional<StoredVehicle>& owner) {
    return owner ? owner->unit.account() : "";
  };
  reassign_suspicions(db, plate);
  for (DatedCase& each : cases_against(db, plate)) {
    v1::Case& shown = each.toll_case.shown;
    const auto owner = owner_of(db, plate, each.plate_time);
    if (shown.kind() >= v1::CASE_KIND_NO_TOKEN &&
        account_of(owner_of(db, plate, each.first_time)) != account_of(owner)) {
      weaken(db, each.toll_case, now);  // its suspicions were of two owners
      continue;
    }
    if (account_of(owner) != shown.account()) {
      post_fine(db, each.toll_case, 0, "was another owner's", now);
      if (shown.state() != v1::CASE_STATE_DISMISSED) {
        shown.set_state(v1::CASE_STATE_OPEN);
        shown.clear_objection();
        shown.clear_reason();
        shown.clear_decide_time();
      }
    }
    each.toll_case.vehicle = owner ? owner->id : 0;
    shown.set_account(account_of(owner));
    save_case(db, each.toll_case);
  }
}

std::uint64_t void_range(Transaction db, std::int64_t reader, Seconds start, Seconds end,
                         Seconds now) {
  db.need_everything();  // any plate's case may rest on this reader
  Voids::add(db, reader, start, end);
  std::uint64_t changed = 0;
  for (const std::int64_t id : withdraw_results(db, reader, start, end)) {
    StoredCase toll_case = case_numbered(db, id);
    if (toll_case.shown.state() == v1::CASE_STATE_VOIDED) continue;
    weaken(db, toll_case, now);
    ++changed;
  }
  return changed;
}

bool has_expired(Store& store, const Schedule& schedule, Seconds now) {
  return store.read([&](Snapshot db) {
    return has_expired_suspicions(db, now) || !some_past_appeal(db, schedule, now).empty();
  });
}

void purge_expired(Store& store, const Schedule& schedule, Seconds now) {
  while (has_expired(store, schedule, now)) {
    store.write(everything, [&](Transaction db) {
      purge_suspicions(db, now, purges_in_a_commit);
      for (const std::int64_t id : some_past_appeal(db, schedule, now)) purge_case(db, id);
    });
  }
}

v1::SearchCasesResponse search_cases(Context& context, const v1::SearchCasesRequest& request) {
  const std::string plate = request.plate().empty() ? "" : required_plate(request.plate());
  const Page page = page_of(request, most_summaries_in_a_page);
  return context.store.read([&](Snapshot db) { return case_page(db, request, plate, page); });
}

v1::GetCaseResponse get_case(Context& context, const v1::GetCaseRequest& request) {
  v1::GetCaseResponse response;
  *response.mutable_toll_case() = context.store.read(
      [&](Snapshot db) { return with_evidence(db, case_numbered(db, request.case_id())); });
  return response;
}

v1::DecideCaseResponse decide_case(Context& context, const v1::DecideCaseRequest& request) {
  require(
      request.decision() == v1::CASE_STATE_UPHELD || request.decision() == v1::CASE_STATE_DISMISSED,
      "a case is upheld or dismissed");
  check_reason("the reason", request.reason(), 0);
  v1::DecideCaseResponse response;
  context.store.write(on_case(request.case_id()), [&](Transaction db) {
    StoredCase toll_case = case_numbered(db, request.case_id());
    record_decision(db, toll_case, request, context.now());
    *response.mutable_toll_case() = with_evidence(db, toll_case);
  });
  return response;
}

v1::ListCasesResponse list_cases(Context& context, const v1::ListCasesRequest& request) {
  return context.store.read([&](Snapshot db) {
    const StoredVehicle vehicle = vehicle_of_unit(db, request.unit_key());
    return account_case_page(db, vehicle.unit.account(), visible_to(vehicle),
                             page_of(request, most_cases_in_a_page));
  });
}

v1::ContestCaseResponse contest_case(Context& context, const v1::ContestCaseRequest& request) {
  const auto own_case = [&](Snapshot db) {
    const StoredVehicle vehicle = vehicle_of_unit(db, request.unit_key());
    const auto found = find_case(db, stored(request.case_id()));
    if (found && found->shown.account() == vehicle.unit.account() &&
        (visible_to(vehicle) == 0 || visible_to(vehicle) == found->vehicle))
      return *found;
    throw Refusal(Code::not_found, "CASE_NOT_FOUND", "this account has no such case");
  };
  context.store.read(own_case);  // so that a stranger never holds up a writer
  check_reason("the objection", request.objection(), 1);
  const auto schedule = context.schedule();
  v1::ContestCaseResponse response;
  context.store.write(on_case(request.case_id()), [&](Transaction db) {
    StoredCase toll_case = own_case(db);
    record_objection(db, *schedule, toll_case, request.objection(), context.now());
    *response.mutable_toll_case() = with_evidence(db, toll_case);
  });
  return response;
}

}  // namespace pairgate::toll::backend
