"""Stands in for a backend's gantry: hears one vehicle pass, and prints toll_backend.py's input."""

import contextlib
import json
import socket
import subprocess
import sys
import time


def main(plate: str, unit: str, latitude: str, longitude: str, tokens_due: str) -> None:
    heard = []
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as radio:
        radio.bind(("127.0.0.1", 0))
        subprocess.run(
            [
                *("pairgate-toll", "vehicle", "drive", "-", "--unit", unit, "--at-once"),
                *("--radio", f"127.0.0.1:{radio.getsockname()[1]}"),
            ],
            input=f"time,lat,lon\n{int(time.time())},{latitude},{longitude}\n".encode(),
            stdout=subprocess.DEVNULL,
        )
        radio.settimeout(0.2)
        with contextlib.suppress(TimeoutError):
            while True:
                heard.append(radio.recv(2048).hex())
    where = {"latitude": float(latitude), "longitude": float(longitude)}
    print(json.dumps({"plate": plate, **where, "tokens_due": int(tokens_due), "broadcasts": heard}))


if __name__ == "__main__":
    if len(sys.argv) != 6:
        sys.exit("usage: toll_gantry.py PLATE UNIT LATITUDE LONGITUDE TOKENS-DUE")
    main(*sys.argv[1:])
