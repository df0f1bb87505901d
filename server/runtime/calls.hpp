// The two shapes of call. Each reactor deletes itself when its call is over.
#pragma once

#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/server_callback.h>

#include "runtime/dispatcher.hpp"

namespace pairgate::runtime {

using StreamReactor = grpc::ServerBidiReactor<grpc::ByteBuffer, grpc::ByteBuffer>;

// Runs one job. If the call is cancelled or expires, the job's remaining slices are dropped.
grpc::ServerUnaryReactor* start_unary(Dispatcher& dispatcher, const JobFactory& make_job,
                                      const grpc::ByteBuffer& request, grpc::ByteBuffer& response);

// Runs a job for each message, and writes their responses in order. It stops reading while a few
// are unwritten, which HTTP/2 flow control passes on to the caller.
StreamReactor* start_stream(Dispatcher& dispatcher, JobFactory make_job);

}  // namespace pairgate::runtime
