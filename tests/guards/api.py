"""A well-behaved gRPC client, which learns the RPCs from the server and never tries twice."""

import contextlib
import functools
import subprocess
import tempfile
from pathlib import Path

import grpc
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from servers import PATIENCE

STANDARD_PROTOS = Path(__file__).resolve().parents[2] / "common/service/standard"
REFLECTION = "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"
OPTIONS = {
    "grpc.use_local_subchannel_pool": 1,  # a connection of its own
    "grpc.enable_http_proxy": 0,
    "grpc.enable_retries": 0,
    "grpc.max_receive_message_length": -1,
}


class Schema:
    """Message classes, from the descriptors of some files and of all that they import."""

    def __init__(self, files):
        self.pool, waiting = descriptor_pool.DescriptorPool(), {each.name: each for each in files}

        def add(name):
            if file := waiting.pop(name, None):
                for each in file.dependency:
                    add(each)
                self.pool.Add(file)

        for name in list(waiting):
            add(name)
        self.factory = message_factory.MessageFactory(self.pool)

    def message(self, full_name):
        return self.factory.GetPrototype(self.pool.FindMessageTypeByName(full_name))


@functools.cache
def reflection_schema():
    with tempfile.NamedTemporaryFile() as out:
        argv = ["protoc", f"-I{STANDARD_PROTOS}", f"-o{out.name}", "reflection.proto"]
        subprocess.run(argv, check=True)
        return Schema(descriptor_pb2.FileDescriptorSet.FromString(out.read()).file)


def open_channel(address, identity):
    """With no identity, it is plaintext."""
    if not identity:
        return grpc.insecure_channel(address, list(OPTIONS.items()))
    pem = [identity.pem_file.read_bytes()] * 2 if identity.pem_file else []
    credentials = grpc.ssl_channel_credentials(identity.ca.encode(), *pem)
    return grpc.secure_channel(address, credentials, list(OPTIONS.items()))


class Rpc:
    def __init__(self, schema, method):
        self.path = f"/{method.containing_service.full_name}/{method.name}"
        self.request = schema.message(method.input_type.full_name)
        self.response = schema.message(method.output_type.full_name)

    def encode(self, **fields):
        return self.request(**fields).SerializeToString()


def rpcs_of(server):
    """Every RPC, by SERVICE/METHOD. gRPC's own services keep their packages in their names."""
    ask, reply = (
        reflection_schema().message(f"grpc.reflection.v1alpha.ServerReflection{each}")
        for each in ["Request", "Response"]
    )
    with open_channel(server.address, server.admin) as channel:
        reflect = channel.stream_stream(REFLECTION, ask.SerializeToString, reply.FromString)
        (listed,) = reflect(iter([ask(list_services="")]), PATIENCE)
        names = [each.name for each in listed.list_services_response.service]
        replies = reflect((ask(file_containing_symbol=name) for name in names), PATIENCE)
        schema = Schema(
            descriptor_pb2.FileDescriptorProto.FromString(file)
            for each in replies
            for file in each.file_descriptor_response.file_descriptor_proto
        )
    rpcs = {}
    for service in map(schema.pool.FindServiceByName, names):
        name = service.full_name if service.full_name.startswith("grpc.") else service.name
        rpcs |= {f"{name}/{each.name}": Rpc(schema, each) for each in service.methods}
    return rpcs


class Client(contextlib.AbstractContextManager):
    def __init__(self, address, identity, rpcs):
        self.rpcs, self.channel = rpcs, open_channel(address, identity)
        api_key = identity and identity.api_key
        self.metadata = api_key and [("authorization", f"Bearer {api_key}")]

    def __exit__(self, *_):
        self.channel.close()

    def start(self, name, request):
        """The responses to one encoded request, whatever the RPC's kind."""
        rpc = self.rpcs[name]
        call = self.channel.unary_stream(rpc.path, None, rpc.response.FromString)
        return call(request, PATIENCE, self.metadata)

    def __call__(self, name, /, **fields):
        rpc = self.rpcs[name]
        call = self.channel.unary_unary(rpc.path, None, rpc.response.FromString)
        return call(rpc.encode(**fields), PATIENCE, self.metadata)

    def is_healthy(self):
        response = self("grpc.health.v1.Health/Check")
        return response.status == response.SERVING
