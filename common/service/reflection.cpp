#include "service/reflection.hpp"

#include <google/protobuf/descriptor.pb.h>

#include <tuple>

#include "service/messages.hpp"
#include "standard/error_details.pb.h"
#include "standard/reflection.pb.h"
#include "standard/reflection_v1.pb.h"

namespace pairgate::service {
namespace {

// Both versions have the same messages.
namespace schema = grpc::reflection::v1;
using google::protobuf::FileDescriptor;

// An answer repeats its question.
constexpr std::size_t max_question_bytes = 4 << 10;

// With all that it imports.
void add_file(const FileDescriptor* file, std::set<const FileDescriptor*>& added,
              schema::ServerReflectionResponse& response) {
  if (file == nullptr || !added.insert(file).second) return;
  google::protobuf::FileDescriptorProto encoded;
  file->CopyTo(&encoded);
  response.mutable_file_descriptor_response()->add_file_descriptor_proto(
      encoded.SerializeAsString());
  for (int i = 0; i < file->dependency_count(); ++i) add_file(file->dependency(i), added, response);
}

std::string reflect(const std::vector<std::string>& names, const Request& request) {
  if (request.bytes.size() > max_question_bytes)
    throw Refusal::invalid_field("a reflection request has at most 4 KiB");
  schema::ServerReflectionResponse response;
  schema::ServerReflectionRequest& question = *response.mutable_original_request();
  decode(request.bytes, question);
  response.set_valid_host(question.host());

  const auto& pool = *google::protobuf::DescriptorPool::generated_pool();
  std::set<const FileDescriptor*> added;
  if (question.has_file_by_filename()) {
    add_file(pool.FindFileByName(question.file_by_filename()), added, response);
  } else if (question.has_file_containing_symbol()) {
    add_file(pool.FindFileContainingSymbol(question.file_containing_symbol()), added, response);
  } else if (question.has_list_services()) {
    for (const std::string& name : names)
      response.mutable_list_services_response()->add_service()->set_name(name);
  } else if (pool.FindMessageTypeByName(question.all_extension_numbers_of_type())) {
    // No schema here has an extension.
    response.mutable_all_extension_numbers_response()->set_base_type_name(
        question.all_extension_numbers_of_type());
  }
  if (response.message_response_case() ==
      schema::ServerReflectionResponse::MESSAGE_RESPONSE_NOT_SET) {
    response.mutable_error_response()->set_error_code(static_cast<int>(Refusal::Code::not_found));
    response.mutable_error_response()->set_error_message("no schema here has that");
  }
  return response.SerializeAsString();
}

}  // namespace

void add_reflection(std::vector<Service>& services) {
  // So that the linker keeps this schema, by which a client can show an error's details.
  std::ignore = google::rpc::ErrorInfo::descriptor();
  std::vector<std::string> versions;
  for (const auto* message : {schema::ServerReflectionRequest::descriptor(),
                              grpc::reflection::v1alpha::ServerReflectionRequest::descriptor()})
    versions.emplace_back(message->file()->service(0)->full_name());
  std::vector<std::string> names = versions;
  for (const Service& service : services) names.push_back(service.name);
  Method row{"ServerReflectionInfo", anyone, Queue::at_once, Audit::unaudited,
             Method::Answer(std::bind_front(reflect, names))};
  row.streaming = true;
  row.uses_records = false;
  for (const std::string& name : versions) services.push_back({name, {row}});
}

}  // namespace pairgate::service
