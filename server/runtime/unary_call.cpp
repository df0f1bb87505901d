#include "runtime/calls.hpp"

namespace pairgate::runtime {
namespace {

class UnaryCall final : public grpc::ServerUnaryReactor {
 public:
  // gRPC calls no reaction before it is handed this object, even if the job is done by then.
  UnaryCall(Dispatcher& dispatcher, const JobFactory& make_job, const grpc::ByteBuffer& request,
            grpc::ByteBuffer& response)
      : dispatcher_(dispatcher) {
    try {
      admission_ = dispatcher.submit(make_job(request), Dispatcher::Origin::call,
                                     [this, &response](Dispatcher::Outcome outcome) {
                                       response.Swap(&outcome.response);
                                       Finish(outcome.status);
                                     });
    } catch (...) {
      Finish(status_of(std::current_exception()));
    }
  }

  void OnCancel() override { dispatcher_.cancel(admission_.ticket); }
  void OnDone() override { delete this; }

 private:
  Dispatcher& dispatcher_;
  Dispatcher::Admission admission_;
};

}  // namespace

grpc::ServerUnaryReactor* start_unary(Dispatcher& dispatcher, const JobFactory& make_job,
                                      const grpc::ByteBuffer& request, grpc::ByteBuffer& response) {
  return new UnaryCall(dispatcher, make_job, request, response);
}

}  // namespace pairgate::runtime
