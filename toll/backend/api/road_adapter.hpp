// Makes the handler of a driver's or a reader's row from one of the rules' functions. Each call is
// charged by its worst case, and runs in steps. A request that has no cost_of() does not compile.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "base/wipe.hpp"
#include "protocol/hashes.hpp"
#include "service/messages.hpp"
#include "toll_api/costs.hpp"
#include "toll_api/driver_budgets.hpp"
#include "toll_api/rule_call.hpp"
#include "toll_api/stepped_job.hpp"

namespace pairgate::toll::backend {

class RoadAdapter {
 public:
  RoadAdapter(Context& context, DriverRates rates, std::size_t threads)
      : context_(context),
        budgets_(std::make_shared<DriverBudgets>(rates)),
        aside_(std::make_shared<service::WorkerPool>(threads)) {}

  // `Result` is the response, or the Steps to it.
  template <class Request, class Result>
  service::Method::MakeJob operator()(Result (*rule)(Context&, const Request&)) const {
    return [*this, rule](const service::Request& request) {
      check_counts(request.bytes, *Request::descriptor());
      const auto work = std::make_shared<Work<Request, Result>>(context_, rule, request);
      const Cost cost = work->cost();
      service::Job::Plan plan{.memory = work->memory() + cost.bytes, .items = cost.items};
      std::string owner;
      if (request.method.operation == service::anyone) {
        plan.items += items_for_length(request.bytes.size());
        const DriverBudgets::Charge& charge = work->charge(*budgets_, request, plan.items);
        plan.holder = charge.holder();
        owner = charge.unit_name();
        // A wrong key never gets as far as a reply.
        if (has_key<Request> && plan.holder.empty()) {
          plan.memory = work->memory();
          plan.working_memory = cost.bytes;
        }
      }
      return stepped_job(
          std::move(plan), [work](std::string& response) { return work->step(response); }, *aside_,
          std::move(owner));
    };
  }

 private:
  template <class Request>
  static constexpr bool has_key = requires(const Request& request) { request.unit_key(); };

  template <class Request>
  static constexpr DriverCall::Proof proof_in() {
    if (std::is_same_v<Request, v1::EnrolRequest>) return DriverCall::Proof::code;
    if (std::is_same_v<Request, v1::PresentReceiptsRequest>)
      return DriverCall::Proof::key_or_receipt;
    return has_key<Request> ? DriverCall::Proof::key : DriverCall::Proof::none;
  }

  template <class Request, class Result>
  class Work {
   public:
    using Rule = Result (*)(Context&, const Request&);

    Work(Context& context, Rule rule, const service::Request& request)
        : context_(context),
          rule_(rule),
          call_{request.method.operation, request.claim},
          request_(request.bytes) {}

    ~Work() {
      if constexpr (has_key<Request>)
        wipe(request_->mutable_unit_key()->data(), request_->unit_key().size());
    }

    std::size_t memory() const { return request_.memory(); }

    Cost cost() const {
      if constexpr (std::is_same_v<Request, v1::GetScheduleRequest>) {
        return cost_of(*request_, context_);
      } else {
        return cost_of(*request_);
      }
    }

    const DriverBudgets::Charge& charge(DriverBudgets& budgets, const service::Request& request,
                                        std::size_t items) {
      DriverCall call{.method = request.method.name,
                      .address = std::string(request.address),
                      .connection = std::string(request.peer),
                      .proof = proof_in<Request>(),
                      .items = items,
                      .items_if_refused = wrong_key_items + items_for_length(request.bytes.size())};
      if constexpr (has_key<Request>) call.unit = well_formed_unit(request_->unit_key());
      call.guess = call.unit;
      if constexpr (std::is_same_v<Request, v1::EnrolRequest>) {
        if (call.unit) call.guess = tagged_hash("guess", {*call.unit, view_of(request_->code())});
      }
      return charge_.emplace(budgets, std::move(call));
    }

    NextStep step(std::string& response) {
      NextStep next = NextStep::none;
      authorize(call_, *request_);
      run_rule(context_, call_, [&] {
        if (charge_ && !result_)
          charge_->begin([this](const Digest& unit) { return accepts(unit); });
        if (!result_) result_.emplace(rule_(context_, *request_));
        next = advance(*result_, response);
      });
      if (charge_ && next == NextStep::none) charge_->succeed();
      return next;
    }

   private:
    bool accepts(const Digest& unit) const {
      if constexpr (std::is_same_v<Request, v1::EnrolRequest>) {
        return is_good_code(context_, unit, request_->code());
      } else {
        return is_enrolled(context_, unit);
      }
    }

    Context& context_;
    Rule rule_;
    Call call_;
    service::Decoded<Request> request_;
    std::optional<DriverBudgets::Charge> charge_;
    std::optional<Result> result_;
  };

  static NextStep advance(const google::protobuf::Message& result, std::string& response) {
    response = result.SerializeAsString();
    return NextStep::none;
  }

  template <class Response>
  static NextStep advance(Steps<Response>& steps, std::string& response) {
    return steps.advance() ? steps.next() : advance(steps.finish(), response);
  }

  Context& context_;
  std::shared_ptr<DriverBudgets> budgets_;
  std::shared_ptr<service::WorkerPool> aside_;  // last, since its steps use the budgets
};

}  // namespace pairgate::toll::backend
