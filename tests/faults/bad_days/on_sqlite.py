"""What can happen to data folders."""

import shutil

from bad_days.servers import run


class OnSqlite:
    FAULTS = ("restore", "lost database", "snapshot", "lost log", "flipped bit", "cut file")

    def __init__(self, site, chance):
        self.site, self.chance = site, chance

    def victims(self, _kind, chosen):
        return chosen

    def save(self, copy):
        for server in self.site.servers:
            self.back_up(server, copy / f"{server.name}.backup")
            with server.frozen():
                shutil.copytree(server.data, copy / server.name, symlinks=True)

    @staticmethod
    def back_up(server, target):
        run(server.program, "backup", target, "--data", server.data, "--state", server.state)

    def restore(self, servers, copy):
        for server in servers:
            backup = copy / f"{server.name}.backup"
            if server is self.site.toll:
                self.replace_folder(server, backup)
                continue
            if self.chance.random() < 0.5:
                server.kill()
            if not server.merge(backup):
                self.lost_database([server], copy)  # as the refusal advises
            if not server.process:
                server.start()

    def mend(self, server, copy):
        server.kill()
        self.restore([server], copy)

    def lost_database(self, servers, copy):
        for server in servers:
            server.kill()
            for file in server.data.glob("*.db*"):
                file.unlink()
        self.restore(servers, copy)

    def snapshot(self, servers, copy):
        for server in servers:
            self.replace_folder(server, copy / server.name)

    @staticmethod
    def replace_folder(server, source):
        server.kill()
        shutil.rmtree(server.data)
        shutil.copytree(source, server.data, symlinks=True)
        server.start()

    def lost_log(self, servers, _copy):
        for server in servers:
            server.kill()
            logs = [log for log in sorted(server.data.rglob("*.db-wal")) if log.stat().st_size]
            for log in self.chance.sample(logs, min(len(logs), self.chance.randint(1, 2))):
                if self.chance.random() < 0.5:
                    log.unlink()
                else:
                    self.cut(log, self.chance.randint(1, log.stat().st_size))
            server.start()

    def flipped_bit(self, servers, _copy):
        for server in servers:
            self.chance.choice([server.kill, server.stop])()
            file = self.any_file(server, "*.db", "*.db-wal")
            content = bytearray(file.read_bytes())
            # Most of a page is unused, and a bit that is in use is the harder case.
            used = [place for place, byte in enumerate(content) if byte]
            content[self.chance.choice(used)] ^= 1 << self.chance.randrange(8)
            file.write_bytes(content)
            server.start()

    def cut_file(self, servers, _copy):
        for server in servers:
            server.stop()
            self.cut(self.any_file(server, "*.db"), self.chance.choice([1, 100, 4096, 5000]))
            server.start()

    def any_file(self, server, *patterns):
        files = sorted(file for pattern in patterns for file in server.data.rglob(pattern))
        return self.chance.choices(files, [file.stat().st_size for file in files])[0]

    @staticmethod
    def cut(file, count):
        file.write_bytes(file.read_bytes()[:-count])

    def crash(self):
        for server in self.site.servers:
            server.restart()
