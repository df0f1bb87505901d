// Makes the handler of an operator's row from one of the rules' functions. Operators have a worker
// of their own, and each call is one slice, which is audited as a whole.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "base/files.hpp"
#include "base/wipe.hpp"
#include "service/auditing.hpp"
#include "service/messages.hpp"
#include "service/simple_job.hpp"
#include "toll_api/rule_call.hpp"

namespace pairgate::toll::backend {

class OperatorAdapter {
 public:
  OperatorAdapter(Context& context, telemetry::AuditLog& audit)
      : context_(context), audit_(audit) {}

  template <class Request, class Response>
  service::Method::MakeJob operator()(Response (*rule)(Context&, const Request&)) const {
    return job_maker(*Request::descriptor(), [*this, rule](Waiting waiting) {
      Request request;
      service::decode(view(waiting.bytes), request);
      authorize(waiting.call, request);
      if (waiting.event) describe(request, *waiting.event);
      return run(waiting, [&] { return rule(context_, request).SerializeAsString(); });
    });
  }

 private:
  struct Waiting {
    Call call;
    SecretText bytes;
    std::optional<telemetry::AuditEvent> event;  // if the row is audited
  };

  static void describe(const google::protobuf::Message& request, telemetry::AuditEvent& event) {
    event.detail = request.Utf8DebugString();
    std::ranges::replace(event.detail, '\n', ' ');
  }

  static void describe(const v1::ImportVehiclesRequest& request, telemetry::AuditEvent& event) {
    event.items = request.rows_size();
  }

  static service::Method::MakeJob job_maker(const google::protobuf::Descriptor& type,
                                            std::function<std::string(Waiting)> work) {
    return [&type, work = std::move(work)](const service::Request& request) {
      check_counts(request.bytes, type);
      Waiting waiting{{request.method.operation, request.claim},
                      {request.bytes.begin(), request.bytes.end()},
                      {}};
      if (request.method.audit == service::Audit::each_change)
        waiting.event = request.audit_event();
      return service::simple_job(request, [work, waiting = std::move(waiting)]() mutable {
        return work(std::move(waiting));
      });
    };
  }

  std::string run(const Waiting& waiting, const std::function<std::string()>& rule) const {
    const auto respond = [&] {
      std::string response;
      run_rule(context_, waiting.call, [&] { response = rule(); });
      return response;
    };
    if (!waiting.event) return respond();
    return service::audited_change(audit_, *waiting.event, [&](telemetry::AuditEvent& outcome) {
      outcome.detail.clear();  // the first record has it
      return respond();
    });
  }

  Context& context_;
  telemetry::AuditLog& audit_;
};

}  // namespace pairgate::toll::backend
