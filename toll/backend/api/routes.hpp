// How each group of calls is offered to the runtime.
#pragma once

#include "toll_rules/handlers.hpp"

namespace pairgate::toll::backend {

// The request's type names the method, and its .proto file the service.
struct Route {
  template <class Request, class Response>
  Route(Response (*handler)(Context&, const Request&))
      : prototype(&Request::default_instance()),
        handle([handler](Context& context, const google::protobuf::Message& request) {
          return handler(context, static_cast<const Request&>(request)).SerializeAsString();
        }) {}

  const google::protobuf::Message* prototype;
  std::function<std::string(Context&, const google::protobuf::Message&)> handle;
};

inline std::vector<Route> all_routes() {
  return {get_status,       announce_period, lower_tariff,   list_periods,  get_period,
          close_period,     import_vehicles, list_vehicles,  end_vehicle,   get_loss,
          list_accounts,    get_account,     update_account, post_entry,    list_entries,
          search_cases,     get_case,        decide_case,    put_caller,    delete_caller,
          list_callers,     release_reader,  void_results,   return_tokens, settle,
          surrender_tokens, get_statement,   list_cases,     contest_case,  enrol,
          get_unit,         issue_tokens,    list_issuances, get_schedule,  upload};
}

}  // namespace pairgate::toll::backend
