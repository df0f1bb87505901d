# The conventions that both ends of a connection share, beyond the messages themselves.
pairgate_part(wire SOURCES address.cpp error_info.cpp text.cpp USES gRPC::grpc++ protobuf::libprotobuf)
