#include "connection/unary_call.hpp"

#include <grpcpp/generic/generic_stub.h>

#include <stdexcept>

namespace pairgate::wire {

const google::protobuf::MethodDescriptor& method_taking(const google::protobuf::Message& request) {
  const google::protobuf::Descriptor* type = request.GetDescriptor();
  for (int i = 0; i < type->file()->service_count(); ++i) {
    const google::protobuf::ServiceDescriptor& service = *type->file()->service(i);
    for (int j = 0; j < service.method_count(); ++j) {
      if (service.method(j)->input_type() == type) return *service.method(j);
    }
  }
  throw std::logic_error("no method takes " + std::string(type->full_name()));
}

std::string path_of(const google::protobuf::MethodDescriptor& method) {
  return '/' + std::string(method.service()->full_name()) + '/' + std::string(method.name());
}

grpc::Status unary_call(const std::shared_ptr<grpc::Channel>& channel, grpc::ClientContext& context,
                        const std::string& path, const grpc::ByteBuffer& request,
                        grpc::ByteBuffer& response) {
  grpc::CompletionQueue queue;
  grpc::Status status;
  const auto call = grpc::GenericStub(channel).PrepareUnaryCall(&context, path, request, &queue);
  call->StartCall();
  call->Finish(&response, &status, &status);
  void* tag = nullptr;
  bool ok = false;
  queue.Next(&tag, &ok);
  return status;
}

}  // namespace pairgate::wire
