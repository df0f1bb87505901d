"""The real HAProxy, on the very file that operators get."""

import os
import shutil
import subprocess

from cluster import ROOT, TETHER, free_ports


def start_haproxy(stack, replicas, log_file):
    """Each of the three replicas is its address and its metrics port. Returns HAProxy's address."""
    program = shutil.which("haproxy", path=os.environ["PATH"] + ":/usr/sbin")
    if not program:
        raise RuntimeError("HAProxy is not installed: ./dev test installs it")
    # The generated certificates name 127.0.0.1.
    address = f"127.0.0.1:{free_ports('127.0.0.1', 1)[0]}"
    settings = {"PAIRGATE_LISTEN": address}
    for number, (replica, metrics_port) in enumerate(replicas, 1):
        settings[f"PAIRGATE_REPLICA_{number}"] = replica
        settings[f"PAIRGATE_METRICS_PORT_{number}"] = str(metrics_port)
    # The limit on connections is lowered to fit any machine's limit on open files.
    argv = [*TETHER, program, "-db", "-n", "200", "-f", ROOT / "deploy/haproxy.cfg"]
    with log_file.open("w") as log:
        process = subprocess.Popen(argv, env=os.environ | settings, stdout=log, stderr=log)
    stack.enter_context(process)
    stack.callback(process.kill)
    return address
