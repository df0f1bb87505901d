"""What no linter sees: the containers' commands, probes and alerts must fit the real programs.

Each command runs as its file has it, but for paths and addresses, which are moved to a temporary
folder and to loopback. manifests.sh runs this.
"""

import ipaddress
import json
import os
import re
import secrets
import subprocess
import tempfile
import time
import unittest
import urllib.request
from pathlib import Path

import yaml
from postgres import PATIENCE, Postgres

DEPLOY = Path(__file__).parents[2] / "deploy"
DOCKERFILE = (DEPLOY / "Dockerfile").read_text()
ENTRYPOINT = json.loads(re.search(r"^ENTRYPOINT (.*)", DOCKERFILE, re.MULTILINE)[1])
HEALTHCHECK = json.loads(re.search(r"^HEALTHCHECK .*\n +CMD (.*)", DOCKERFILE, re.MULTILINE)[1])
COMPOSE = yaml.safe_load((DEPLOY / "compose.yaml").read_text())
KUBERNETES = {
    each["kind"]: each for each in yaml.safe_load_all((DEPLOY / "kubernetes.yaml").read_text())
}
POD = KUBERNETES["StatefulSet"]["spec"]["template"]["spec"]
RULES = yaml.safe_load((DEPLOY / "prometheus/alerts.yaml").read_text())["groups"][0]["rules"]


def status_of(probe, address):
    argv = [word.replace("127.0.0.1:50051", address) for word in probe]
    return subprocess.run(argv, capture_output=True, timeout=PATIENCE).returncode


class Manifests(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.postgres = Postgres()
        cls.addClassCleanup(cls.postgres.close)

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.root, self.database = Path(folder.name), self.postgres.new_database()
        os.environ["XDG_STATE_HOME"] = f"{self.root}/state"

    def moved(self, text):
        text = re.sub(r'(?<=[="])/(?=etc|run|var)', f"{self.root}/", text)
        text = re.sub(r'postgresql://[^"]*', self.database, text)
        return re.sub(r"0\.0\.0\.0:\d+", "127.0.0.1:0", text)

    def mount(self, path, text):
        file = self.root / path.lstrip("/")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        file.chmod(0o440)

    def serve(self, argv):
        """The process, its address, and its log."""
        log = self.root / f"{argv[0]}.log"
        with log.open("w") as errors:
            process = subprocess.Popen(argv, stdout=subprocess.PIPE, stderr=errors, text=True)
        for step in (process.stdout.close, process.wait, process.kill):
            self.addCleanup(step)
        greeting = process.stdout.readline()
        self.assertIn("listening on", greeting, log.read_text())
        return process, greeting.split()[-1], log

    def serve_compose(self):
        replica = COMPOSE["services"]["replica-1"]
        for name in replica["secrets"]:
            self.mount(f"/run/secrets/{name}", secrets.token_hex(32))
        return self.serve([*map(self.moved, ENTRYPOINT + replica["command"])])

    def serve_kubernetes(self):
        container = POD["containers"][0]
        folders = {each["name"]: each["mountPath"] for each in container["volumeMounts"]}
        for name, text in KUBERNETES["ConfigMap"]["data"].items():
            self.mount(f"{folders['settings']}/{name}", self.moved(text))
        for item in POD["volumes"][1]["secret"]["items"]:
            self.mount(f"{folders['secrets']}/{item['path']}", secrets.token_hex(32))
        return self.serve([*map(self.moved, ENTRYPOINT + container["args"])])

    def wait_for(self, probe, address, status):
        deadline = time.monotonic() + PATIENCE
        while (last := status_of(probe, address)) != status and time.monotonic() < deadline:
            time.sleep(0.1)
        self.assertEqual(last, status, probe)

    def test_probes_tell_a_lost_database_from_a_dead_server(self):
        serving, unreachable, not_serving = 0, 2, 4
        startup, liveness, readiness = (
            POD["containers"][0][f"{kind}Probe"]["exec"]["command"]
            for kind in ("startup", "liveness", "readiness")
        )
        process, address, _ = self.serve_kubernetes()
        for probe in (startup, liveness, readiness, HEALTHCHECK):
            self.wait_for(probe, address, serving)

        self.postgres.stop()
        try:
            for probe in (readiness, HEALTHCHECK):
                self.wait_for(probe, address, not_serving)
            self.assertEqual(status_of(liveness, address), serving)
        finally:
            self.postgres.start()
        self.wait_for(readiness, address, serving)

        process.terminate()
        self.assertEqual(process.wait(PATIENCE), 0)
        self.assertEqual(status_of(liveness, address), unreachable)

    def metrics_of(self, log):
        deadline = time.monotonic() + PATIENCE
        while not (found := re.search(r'"metrics","address":"(.*?)"', log.read_text())):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.1)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://{found[1]}/metrics", timeout=PATIENCE) as response:
            return response.read().decode()

    def test_alerts_use_only_metrics_and_labels_that_servers_have(self):
        _, _, log = self.serve_compose()
        profile = self.root / "var/lib/pairgate/admin.toml"
        job = [Path(__file__).with_name("main_job.sh"), profile]
        subprocess.run(job, cwd=self.root, check=True, timeout=PATIENCE)
        toll = ["pairgate-toll", "serve", f"--data={self.root}/toll", "--listen=127.0.0.1:0"]
        toll += ["--metrics-listen=127.0.0.1:0", f"--pairgated-profile={profile}"]
        metrics = self.metrics_of(log) + self.metrics_of(self.serve(toll)[2])

        # A method or an outcome has no series until it occurs, so values are held to the API.
        api = "".join(file.read_text() for file in DEPLOY.parent.glob("proto/pairgate/v1/*"))
        expressions = " ".join(rule["expr"] for rule in RULES)
        selectors = re.findall(r"(pairgate_\w+)(?:\{(.*?)\})?", expressions)
        self.assertTrue(selectors)
        for name, matchers in selectors:
            self.assertRegex(metrics, rf"(?m)^{name}[ {{]")
            for label, values in re.findall(r'(\w+)=~?"(.*?)"', matchers):
                self.assertRegex(metrics, rf"(?m)^{name}{{.*\b{label}=")
                for value in values.split("|"):
                    known = rf"rpc {value}\(" if label == "method" else rf"\b{value}\b"
                    self.assertTrue(re.search(known, api), f"{label} is never {value}")

    def test_each_replica_has_a_lasting_state_folder_apart_from_its_data(self):
        state = "/var/lib/pairgate-state"
        self.assertIn("--home-dir /var/lib/pairgate ", DOCKERFILE)
        self.assertRegex(DOCKERFILE, rf"install -d [^&]*{state}")
        self.assertNotRegex(DOCKERFILE, rf"(?m)^VOLUME.*{state}")
        mounts = [m for each in COMPOSE["services"].values() for m in each.get("volumes", [])]
        volumes = {mount.split(":")[0] for mount in mounts if mount.endswith(f":{state}")}
        self.assertEqual(len(volumes & set(COMPOSE["volumes"])), 3)
        mounts = POD["containers"][0]["volumeMounts"]
        (name,) = (each["name"] for each in mounts if each["mountPath"] == state)
        claims = KUBERNETES["StatefulSet"]["spec"]["volumeClaimTemplates"]
        self.assertIn(name, [each["metadata"]["name"] for each in claims])

    def test_the_replicas_trust_haproxy_and_no_other_container(self):
        services = COMPOSE["services"]
        address = services["haproxy"]["networks"]["front"]["ipv4_address"]
        for name in "replica-1", "replica-2", "replica-3":
            trusted = [word for word in services[name]["command"] if "--trusted-proxy" in word]
            self.assertEqual(trusted, [f"--trusted-proxy={address}"])
        (front,) = COMPOSE["networks"]["front"]["ipam"]["config"]
        self.assertIn(ipaddress.ip_address(address), ipaddress.ip_network(front["subnet"]))
        self.assertNotIn(ipaddress.ip_address(address), ipaddress.ip_network(front["ip_range"]))

    def test_each_container_has_room_for_what_clients_may_make_it_hold(self):
        own_mib = 256
        (mib,) = re.findall(
            r"memory_mib = (\d+)", KUBERNETES["ConfigMap"]["data"]["pairgated.toml"]
        )
        request = POD["containers"][0]["resources"]["requests"]["memory"].removesuffix("Gi")
        self.assertLessEqual(int(mib) + own_mib, int(request) << 10)
        replica = COMPOSE["services"]["replica-1"]
        (mib,) = re.findall(r"--memory=(\d+)", " ".join(replica["command"]))
        self.assertLessEqual(int(mib) + own_mib, int(replica["mem_limit"].removesuffix("g")) << 10)

        slots = re.search(r"maxconn (\d+)", (DEPLOY / "haproxy.cfg").read_text())[1]
        self.assertLess(2 * int(slots), COMPOSE["services"]["haproxy"]["ulimits"]["nofile"])

    def test_the_steps_make_a_profile_that_needs_no_state_folder(self):
        self.serve_compose()
        (self.root / "var/lib/pairgate-state").mkdir()
        (script,) = set(re.findall(r"sh -ec '(.*?)'", (DEPLOY / "README.md").read_text(), re.S))
        argv = ["sh", "-ec", script.replace("/var/", f"{self.root}/var/")]
        profile = self.root / "remote.toml"
        profile.write_bytes(subprocess.check_output(argv, timeout=PATIENCE))
        self.assertNotIn(f"{self.root}/", profile.read_text())
        subprocess.check_output(["pairgate", "--profile", profile, "info"], timeout=PATIENCE)

    def test_every_alert_is_seen_to_fire(self):
        tests = yaml.safe_load((DEPLOY / "prometheus/alerts_test.yaml").read_text())["tests"]
        cases = [case for test in tests for case in test["alert_rule_test"]]
        fired = {case["alertname"] for case in cases if case.get("exp_alerts")}
        self.assertEqual(fired, {rule["alert"] for rule in RULES})


if __name__ == "__main__":
    unittest.main()
