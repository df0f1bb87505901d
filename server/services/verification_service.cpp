// The requests that end in verdicts, each as a job.
#include "services/batch_size.hpp"
#include "services/handlers.hpp"
#include "services/verify_job.hpp"

namespace pairgate::services {
namespace {

template <class Request, class Response>
class BatchJob final : public VerifyJob {
 public:
  BatchJob(const service::Request& request, const Resources& resources)
      : VerifyJob(resources),
        request_(within_item_limit(request.bytes, Request::kItemsFieldNumber)) {
    const auto& items = request_->items();
    require_items(items.size());
    prepare(request, {items.pointer_begin(), items.pointer_end()}, request_.memory(),
            request_->suite());
  }

 private:
  std::string encode_response() const override {
    google::protobuf::Arena arena;
    Response& response = *Response::default_instance().New(&arena);
    for (std::size_t i = 0; i < item_count(); ++i) write_verdict(i, *response.add_verdicts());
    return response.SerializeAsString();
  }

  service::Decoded<Request> request_;
};

const v1::VerifyItem& take_item(v1::VerifyRequest& request) { return request.item(); }

// The item is in the request's arena, so the fields move without a copy.
const v1::VerifyItem& take_item(v1::AggregateVerifyRequest& request) {
  auto& item = *v1::VerifyItem::default_instance().New(request.GetArena());
  item.mutable_suite()->swap(*request.mutable_suite());
  item.mutable_public_keys()->Swap(request.mutable_public_keys());
  if (request.has_message()) item.mutable_message()->swap(*request.mutable_message());
  item.mutable_messages()->Swap(request.mutable_messages());
  item.mutable_signature()->swap(*request.mutable_signature());
  item.mutable_dst()->swap(*request.mutable_dst());
  return item;
}

template <class Request, class Response>
class SingleJob final : public VerifyJob {
 public:
  SingleJob(const service::Request& request, const Resources& resources)
      : VerifyJob(resources), request_(request.bytes) {
    prepare(request, {&take_item(*request_)}, request_.memory());
  }

 private:
  std::string encode_response() const override {
    Response response;
    write_verdict(0, *response.mutable_verdict());
    return response.SerializeAsString();
  }

  service::Decoded<Request> request_;
};

}  // namespace

JobPtr verify_one(const service::Request& request, const Resources& resources) {
  return std::make_unique<SingleJob<v1::VerifyRequest, v1::VerifyResponse>>(request, resources);
}

JobPtr verify_batch(const service::Request& request, const Resources& resources) {
  using Job = BatchJob<v1::BatchVerifyRequest, v1::BatchVerifyResponse>;
  return std::make_unique<Job>(request, resources);
}

JobPtr verify_stream(const service::Request& request, const Resources& resources) {
  using Job = BatchJob<v1::VerifyStreamRequest, v1::VerifyStreamResponse>;
  return std::make_unique<Job>(request, resources);
}

JobPtr verify_aggregate(const service::Request& request, const Resources& resources) {
  using Job = SingleJob<v1::AggregateVerifyRequest, v1::AggregateVerifyResponse>;
  return std::make_unique<Job>(request, resources);
}

}  // namespace pairgate::services
