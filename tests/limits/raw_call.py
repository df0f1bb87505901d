"""gRPC calls whose bytes no SDK would send, through curl."""

import subprocess
from collections import namedtuple
from urllib.parse import unquote

Reply = namedtuple("Reply", "code message body")
OK, INVALID_ARGUMENT, RESOURCE_EXHAUSTED, FAILED_PRECONDITION = 0, 3, 8, 9
CURL_STREAM_RESET = 92


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, value):
    """A protobuf field: a whole number, text, or bytes such as an encoded message."""
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    content = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(content)) + content


def call(address, method, request, *, gzipped=False, length=None):
    """`length` is what the request claims to have, if not the truth."""
    headers = ["content-type: application/grpc", "te: trailers"]
    headers += ["grpc-encoding: gzip"] if gzipped else []
    argv = ["curl", "--disable", "--silent", "--noproxy", "*", "--http2-prior-knowledge"]
    argv += ["--max-time", "120", "--dump-header", "/dev/stderr", "--data-binary", "@-"]
    argv += [*(f"-H{header}" for header in headers), f"http://{address}/{method}"]
    frame = bytes([gzipped]) + (length or len(request)).to_bytes(4, "big") + request
    result = subprocess.run(argv, input=frame, capture_output=True)
    if result.returncode == CURL_STREAM_RESET and b"grpc-status" not in result.stderr:
        return Reply(None, "", b"")
    lines = (line.partition(": ") for line in result.stderr.decode().splitlines())
    received = {name: value for name, _, value in lines}
    assert "grpc-status" in received, result
    message = unquote(received.get("grpc-message", ""))
    return Reply(int(received["grpc-status"]), message, result.stdout[5:])
