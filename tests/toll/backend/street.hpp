// Drivers and readers who can break any rule, at a real toll.
#pragma once

#include <algorithm>

#include "pairgate/toll/v1/verify.pb.h"
#include "protocol/holder.hpp"
#include "site/toll_site.hpp"
#include "support/catch.hpp"
#include "support/seeded.hpp"
#include "support/thrown.hpp"

namespace pairgate::toll::test {

template <class Action>
std::string refusal(Action action) {
  return pairgate::test::refusal_of<ServiceError>(action);
}

struct Driver {
  v1::Vehicle vehicle;
  std::string key;
  Holder holder;
  std::vector<HeldToken> tokens{};
};

class Street : public TollSite {
 public:
  explicit Street(v1::Scheme scheme = v1::SCHEME_NO_RECORD, const std::string& suite = {})
      : period(announce("may", dawn + day, scheme, sample_tariff(), suite)) {}

  v1::Unit enrol(const std::string& code, const std::string& key) const {
    v1::EnrolRequest request;
    request.set_code(code);
    request.set_unit_key(key);
    return link().call<v1::EnrolResponse>(request).unit();
  }

  Driver driver(const std::string& plate, std::size_t tokens, const v1::VehicleRow& row = {}) {
    return driver_of(import(plate, row), tokens);
  }

  Driver driver_of(const v1::Vehicle& vehicle, std::size_t tokens) {
    const Bytes seed = random_.bytes(32);
    Driver made{vehicle, unit_key(seed),
                Holder(seed, enrol(vehicle.code(), unit_key(seed)), period)};
    if (tokens > 0) made.tokens = made.holder.issue(link(), 0, tokens).tokens;
    return made;
  }

  // With no driver's token in it.
  static v1::Record record_at(Seconds time, Place place, const std::string& plate = {}) {
    v1::Record record;
    record.set_kind(v1::RECORD_KIND_PASSAGE);
    record.set_time(time);
    place.write(*record.mutable_position());
    record.set_plate(plate);
    return record;
  }

  static v1::Record passage(const Driver& driver, std::size_t token, Seconds time,
                            Place place = ring) {
    v1::Record record = record_at(time, place);
    record.add_broadcasts(
        text_of(driver.holder.broadcast(driver.tokens.at(token), time, place).encode()));
    return record;
  }

  static v1::Record silence(const std::string& plate, Seconds time) {
    v1::Record record = record_at(time, ring, plate);
    record.set_suspicion(v1::CASE_KIND_NO_TOKEN);
    return record;
  }

  static v1::Record identified(v1::Record record, const std::string& plate) {
    record.set_kind(v1::RECORD_KIND_IDENTIFICATION);
    record.set_plate(plate);
    return record;
  }

  // Records with no number get the reader's next.
  v1::UploadResponse upload(std::vector<v1::Record> records, const std::string& reader = "gate-1",
                            Seconds clock_error = 0) {
    v1::UploadRequest request;
    request.set_reader(reader);
    request.set_queue_id("queue");
    request.set_clock_time(now() + clock_error);
    for (v1::Record& record : records) {
      if (record.sequence() == 0) record.set_sequence(++sequences_[reader]);
      *request.add_records() = record;
    }
    return link().call<v1::UploadResponse>(request);
  }

  v1::SightingVerdict verdict_on(const v1::Record& record, const std::string& reader = "gate-1") {
    return upload({record}, reader).results(0).verdicts(0);
  }

  template <class Request>
  Request request_of(const Driver& driver, const std::vector<HeldToken>& tokens) const {
    Request request;
    request.set_unit_key(driver.key);
    request.set_period(period.number());
    for (const HeldToken& token : tokens) *request.add_tokens() = driver.holder.returned(token);
    return request;
  }

  static std::vector<HeldToken> sorted(std::vector<HeldToken> tokens) {
    std::sort(tokens.begin(), tokens.end(),
              [](const HeldToken& a, const HeldToken& b) { return a.message < b.message; });
    return tokens;
  }

  void give_back(const Driver& driver, const std::vector<HeldToken>& tokens) const {
    link().call<v1::ReturnTokensResponse>(
        request_of<v1::ReturnTokensRequest>(driver, sorted(tokens)));
  }

  v1::Bill settle(const Driver& driver) const {
    v1::SettleRequest request;
    request.set_unit_key(driver.key);
    request.set_period(period.number());
    return link().call<v1::SettleResponse>(request).bill();
  }

  v1::Statement statement(const Driver& driver) const {
    v1::GetStatementRequest request;
    request.set_unit_key(driver.key);
    return link().call<v1::GetStatementResponse>(request).statement();
  }

  std::vector<v1::Case> cases() const {
    const auto found = link().call<v1::SearchCasesResponse>(v1::SearchCasesRequest());
    std::vector<v1::Case> all;
    for (const v1::Case& each : found.cases()) {
      v1::GetCaseRequest request;
      request.set_case_id(each.id());
      all.push_back(link().call<v1::GetCaseResponse>(request).toll_case());
    }
    return all;
  }

  void decide(std::uint64_t id, v1::CaseState decision) const {
    v1::DecideCaseRequest request;
    request.set_case_id(id);
    request.set_decision(decision);
    link().call<v1::DecideCaseResponse>(request);
  }

  std::uint64_t void_results(const std::string& reader, Seconds start, Seconds end) const {
    v1::VoidResultsRequest request;
    request.set_reader(reader);
    request.set_start_time(start);
    request.set_end_time(end);
    return link().call<v1::VoidResultsResponse>(request).cases();
  }

  v1::EndVehicleResponse end(const Driver& driver, bool lost) const {
    v1::EndVehicleRequest request;
    request.set_vehicle(driver.vehicle.id());
    request.set_lost(lost);
    request.set_replace(lost);
    return link().call<v1::EndVehicleResponse>(request);
  }

  v1::PeriodReport close() const {
    v1::ClosePeriodRequest request;
    request.set_period(period.number());
    return link().call<v1::ClosePeriodResponse>(request).period();
  }

  const v1::Period period;

 private:
  pairgate::test::Seeded random_;
  std::map<std::string, std::uint64_t> sequences_;
};

}  // namespace pairgate::toll::test
