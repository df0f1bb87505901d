// The operator, who works through OperatorService alone.
#pragma once

#include "pairgate/toll/v1/operator.pb.h"
#include "protocol/link.hpp"
#include "simulator/traffic.hpp"

namespace pairgate::toll::simulator {

class Operator {
 public:
  Operator(const Plan& plan, const Servers& servers, Pacer& pacer);

  // The period before is there for the cheats who use its tokens, and they all drive cars.
  void announce(const v1::Tariff& tariff);

  // Returns the enrolment codes.
  std::vector<std::string> import_vehicles();

  void read_overdue_bills() { books_.overdue_bills = read_statements(); }

  // Upholds the cases against cheats, dismisses those against honest drivers, and has each account
  // pay what it truly owes. Every other driver's cases may be left undecided.
  void collect(const Truth& truth, const std::vector<Receipt>& receipts, bool leaves_some);
  void close_period();
  const Books& read_books();

 private:
  template <class Response>
  Response call(const google::protobuf::Message& request) {
    Response response;
    pacer_.patiently([&] { response = link_.call<Response>(request); });
    return response;
  }

  // An outage repeats one page, and not the list.
  template <class Response, class Request, class Take>
  void pages(Request request, Take take) {
    wire::for_each_page(
        std::move(request), [&](const Request& next) { return call<Response>(next); }, take);
  }

  std::optional<std::size_t> driver_of(const std::string& plate);
  void pay(const Account& account, Money amount, const std::string& purpose);
  bool decide(const v1::Case& open, const Driver& driver);
  std::vector<Bill> read_statements();
  void read_ledger();

  const Plan& plan_;
  Pacer& pacer_;
  Link link_;
  std::map<std::string, std::size_t> drivers_;  // by plate
  std::uint32_t period_ = 0;
  Books books_;
};

}  // namespace pairgate::toll::simulator
