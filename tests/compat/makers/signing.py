"""A server with TLS, signing keys and callers; its backup, settings and profiles; and a corpus."""

from workshop import Workshop

SETTINGS = """\
version = 1
data = "keys"
listen = "127.0.0.1:0"
threads = 3

[wrapping]
passphrase_file = "passphrase.txt"

[tls]
names = ["pairgate.example"]

[limits]
caller_rate = 100000
quick_queue_mib = 16
bulk_queue_mib = 64
stream_queue_mib = 64
drain_seconds = 5

[log]
level = "info"
format = "text"

[audit]
file = "elsewhere.jsonl"
"""
SUITES = ["g1-basic", "g1-aug", "g1-pop", "g2-basic", "g2-aug", "g2-pop"]


class Maker(Workshop):
    def make(self):
        (self.folder / "settings.toml").write_text(SETTINGS)
        (self.folder / "passphrase.txt").touch(0o600)
        (self.folder / "passphrase.txt").write_text("for tests only: café\n", "utf-8")
        server = self.daemon("pairgated", "--config", self.folder / "settings.toml")
        self.to_signer = ["--profile", "keys/admin.toml"]
        self.add_keys()
        self.add_callers()
        self.record_views(
            self.pairgate,
            "key list",
            "caller get clerk",
            "caller get gate",
            "sign rotated --version 3 --message c0ffee",
            *(f"sign {name} --message c0ffee" for name in [*SUITES, "tagged", "one"]),
        )
        brief = ["--batch-sizes", 1, "--concurrency", 1, "--duration", "100ms", "--warmup", "0s"]
        self.pairgate("load", "--corpus", "corpus.jsonl", "--corpus-size", 4, *brief)
        self.program("pairgated", "backup", "backup.db", "--config", "settings.toml")
        self.stop(server)
        self.keep("keys/pairgate.db", "keys/tls/ca*.pem", "backup.db", "*.toml", "*.txt", "corpus*")

    def add_keys(self):
        for suite in SUITES:
            self.pairgate("key", "create", suite, "--purpose", "sign", "--suite", suite)
        self.pairgate("key", "create", "tagged", "--purpose", "sign", "--dst", "SAMPLE-TAG")
        secret = ["--secret-file", "-", "--suite", "g2-pop"]
        self.pairgate("key", "import", "one", *secret, stdin=b"%064x" % 1)
        self.pairgate("key", "create", "rotated", "--purpose", "sign")
        for _ in range(3):
            self.pairgate("key", "rotate", "rotated")
        for version in 1, 2:
            self.pairgate("key", "disable", "rotated", "--version", version)
        self.pairgate("key", "destroy", "rotated", "--version", 1, "--yes")

    def add_callers(self):
        grants = ["--grant", "verify", "--grant", "sign,keys.read:g1-*", "--rate", 5000]
        self.pairgate("caller", "create", "clerk", *grants)
        self.pairgate("caller", "credential", "clerk", "--out", "clerk.toml", "--api-key")
        self.pairgate("caller", "create", "gate", "--grant", "sign:tagged")
        self.pairgate("caller", "credential", "gate", "--out", "gate.toml")
