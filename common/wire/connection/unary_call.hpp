// One call by its path, with no generated stub.
#pragma once

#include <google/protobuf/message.h>
#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>
#include <grpcpp/support/byte_buffer.h>

#include <memory>
#include <string>

namespace pairgate::wire {

// The method that takes this request, among the services of its .proto file. Throws
// std::logic_error if there is none.
const google::protobuf::MethodDescriptor& method_taking(const google::protobuf::Message& request);

// For example "/pairgate.v1.InfoService/GetServerInfo".
std::string path_of(const google::protobuf::MethodDescriptor& method);

// Waits on this thread. gRPC 1.51's callback API would add up to 100 ms after an idle spell.
grpc::Status unary_call(const std::shared_ptr<grpc::Channel>& channel, grpc::ClientContext& context,
                        const std::string& path, const grpc::ByteBuffer& request,
                        grpc::ByteBuffer& response);

}  // namespace pairgate::wire
