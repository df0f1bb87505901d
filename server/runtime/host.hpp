#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "wire/address.hpp"

namespace grpc {
class Server;
class Service;
}  // namespace grpc

namespace pairgate::runtime {

// A running gRPC server: the given services, with health checks and reflection beside them.
class Host {
 public:
  struct Service {
    std::string name;  // in full, for health checks
    std::shared_ptr<grpc::Service> implementation;
  };

  // Serves plaintext. Throws std::invalid_argument unless the address is a loopback address, and
  // std::runtime_error if it cannot be bound. Port 0 picks a free one.
  Host(const wire::Address& address, std::vector<Service> services, std::size_t max_request_bytes);
  // Cancels the calls that remain, and waits for them. Drain the dispatcher first.
  ~Host();

  // Health checks answer NOT_SERVING from now on.
  void report_stopping();

  // With the port that was bound.
  const wire::Address& address() const { return address_; }

 private:
  wire::Address address_;
  std::vector<Service> services_;
  std::unique_ptr<grpc::Server> server_;
};

// The address with a numeric host. Throws std::invalid_argument unless it is a loopback address.
wire::Address plaintext_address(const wire::Address& address);

}  // namespace pairgate::runtime
