"""An existing tolling backend, with radios and cameras of its own, that calls VerifyService.

It is for the no-record schemes. Each line of its input is a vehicle that has just passed:
{"plate": ..., "latitude": ..., "longitude": ..., "tokens_due": ..., "broadcasts": [HEX, ...]}
"""

import itertools
import json
import secrets
import sys
import time
from dataclasses import dataclass
from typing import Any

import grpc
import tomli
from pairgate.toll.v1 import accounts_pb2, schedule_pb2, verify_pb2, verify_pb2_grpc

ATTEMPTS = 5
INTERVAL = slice(9, 14)  # of a datagram
TOKEN = slice(27, 92)  # r and K
VALID = {
    verify_pb2.SIGHTING_VERDICT_ACCEPTED,
    verify_pb2.SIGHTING_VERDICT_CONFLICT,
    verify_pb2.SIGHTING_VERDICT_BLOCKED,
}


@dataclass(frozen=True)
class Passage:
    time: int
    plate: str
    latitude: float
    longitude: float
    tokens_due: int
    broadcasts: list[bytes]


class Toll:
    def __init__(self, profile_file: str, name: str) -> None:
        with open(profile_file, "rb") as file:
            profile = tomli.load(file)
        credentials = grpc.composite_channel_credentials(
            grpc.ssl_channel_credentials(profile["ca"].encode()),
            grpc.access_token_call_credentials(profile["api_key"]),
        )
        options = [("grpc.enable_http_proxy", False)]
        if "server_name" in profile:
            options.append(("grpc.ssl_target_name_override", profile["server_name"]))
        channel = grpc.secure_channel(profile["server"], credentials, options)
        self.stub = verify_pb2_grpc.VerifyServiceStub(channel)
        self.name = name
        # To survive a crash, store both with each record before it is sent.
        self.queue_id = secrets.token_bytes(16)
        self.sequence = itertools.count(1)

    def upload(self, passage: Passage, **fields: Any) -> Any:
        """Sends one record, and returns its RecordResult."""
        position = schedule_pb2.Position(
            latitude_e7=round(passage.latitude * 1e7), longitude_e7=round(passage.longitude * 1e7)
        )
        record = verify_pb2.Record(
            sequence=next(self.sequence), time=passage.time, position=position, **fields
        )
        request = verify_pb2.UploadRequest(
            reader=self.name, queue_id=self.queue_id, records=[record]
        )
        for attempt in itertools.count(1):
            request.clock_time = int(time.time())  # a stale one would quarantine this reader
            try:
                response = self.stub.Upload(request, timeout=20)
                break
            except grpc.RpcError as error:
                passing = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED)
                if error.code() not in passing or attempt == ATTEMPTS:
                    raise
                time.sleep(attempt)
        if response.quarantine:
            sys.exit(f"quarantined: {response.quarantine}")
        return response.results[0]


def check(toll: Toll, passage: Passage) -> str:
    # The verdicts come first, so that an honest driver's plate never leaves this process.
    valid: list[bytes] = []
    if passage.broadcasts:
        heard = toll.upload(
            passage, kind=verify_pb2.RECORD_KIND_BROADCASTS, broadcasts=passage.broadcasts
        )
        if verify_pb2.SIGHTING_VERDICT_DISCARDED in heard.verdicts:
            return "not judged"
        verdicts = zip(passage.broadcasts, heard.verdicts, strict=True)
        valid = [each for each, verdict in verdicts if verdict in VALID]

    tokens: dict[bytes, set[bytes]] = {}
    for each in valid:
        tokens.setdefault(each[INTERVAL], set()).add(each[TOKEN])
    outcome, accusation = "paid", {}
    if max(map(len, tokens.values()), default=0) < passage.tokens_due:
        kind = accounts_pb2.CASE_KIND_TOO_FEW if valid else accounts_pb2.CASE_KIND_NO_TOKEN
        outcome, accusation = "suspected", {"suspicion": kind, "plate": passage.plate}

    seen = toll.upload(passage, kind=verify_pb2.RECORD_KIND_PASSAGE, broadcasts=valid, **accusation)
    if not seen.wants_plate:
        return outcome
    toll.upload(
        passage, kind=verify_pb2.RECORD_KIND_IDENTIFICATION, broadcasts=valid, plate=passage.plate
    )
    return "identified"


def main(profile: str, name: str) -> None:
    toll = Toll(profile, name)
    for line in sys.stdin:
        row = json.loads(line)
        row["broadcasts"] = [bytes.fromhex(each) for each in row["broadcasts"]]
        try:
            print(check(toll, Passage(time=int(time.time()), **row)), flush=True)
        except grpc.RpcError as error:
            # An outage says nothing against the driver.
            sys.exit(f"no answer: {error.details()}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("usage: toll_backend.py PROFILE NAME < PASSAGES")
    main(*sys.argv[1:])
