"""What can happen to a PostgreSQL cluster."""

import shutil
import struct
import subprocess

from postgres import program

PAGE = 8192
SEGMENT = 16 << 20
# Each table's column whose damage would accept a token again, or change a bill.
COLUMNS = {
    "pairgated": [("pairgate.spent", "token"), ("pairgate.meters", "issued")],
    "pairgate-toll": [
        ("pairgate_toll.bills", "issued"),
        ("pairgate_toll.issuances", "count"),
        ("pairgate_toll.postings", "amount"),
        ("pairgate_toll.classes", "price"),
    ],
}


def copy_tree(source, target):
    subprocess.run(["cp", "--archive", "--sparse=always", source, target], check=True)


class OnPostgres:
    FAULTS = ("restore", "old dump", "snapshot", "lost log", "flipped bit", "failover")

    def __init__(self, site, chance):
        self.site, self.chance, self.postgres = site, chance, site.postgres
        self.data = self.postgres.folder / "data"

    def victims(self, kind, chosen):
        return self.site.servers if kind in ("snapshot", "lost log", "failover") else chosen

    def sql(self, text):
        return self.postgres.sql(self.postgres.url, text)

    def save(self, copy):
        for server in self.site.servers:
            dump = [program("pg_dump"), "--no-sync", "-f", copy / f"{server.name}.sql", server.url]
            subprocess.run(dump, check=True)
            self.back_up(server, copy / f"{server.name}.backup")
        self.postgres.stop("fast")
        copy_tree(self.data, copy / "cluster")
        self.postgres.start()

    def back_up(self, server, target):
        if server is not self.site.toll:
            server.maintain("backup", target)

    def restore(self, servers, copy):
        for server in servers:
            if server is self.site.toll or not server.merge(copy / f"{server.name}.backup"):
                self.old_dump([server], copy)

    def old_dump(self, servers, copy):
        for server in servers:
            server.kill()
            dump = (copy / f"{server.name}.sql").read_text()
            drop = "DROP SCHEMA IF EXISTS pairgate, pairgate_toll CASCADE;"
            self.postgres.sql(server.url, f"BEGIN; {drop}\n{dump}\nCOMMIT;")
            self.sql("CHECKPOINT")  # a log that is lost from before it would break the catalogues
            server.start()

    def mend(self, server, copy):
        """A lost log can break the database's own catalogues."""
        name = server.url.rpartition("/")[2]
        server.kill()
        self.sql(f"DROP DATABASE {name} WITH (FORCE); CREATE DATABASE {name} OWNER pairgate")
        self.old_dump([server], copy)

    def snapshot(self, _servers, copy, *, as_standby=False):
        """The servers run on."""
        self.postgres.stop("immediate")
        shutil.rmtree(self.data)
        copy_tree(copy / "cluster", self.data)
        if as_standby:
            (self.data / "standby.signal").touch()
        self.postgres.start()

    def failover(self, servers, copy):
        """To a standby that has had no log since the copy."""
        self.snapshot(servers, copy, as_standby=True)
        self.postgres.promote()

    def lost_log(self, _servers, _copy):
        """As a disk that lied about its syncs loses it: all since the last checkpoint."""
        ((position, timeline),) = self.sql(
            "SELECT checkpoint_lsn - '0/0', timeline_id FROM pg_control_checkpoint()"
        )
        self.postgres.stop("immediate")
        end = int(position) + 256  # past the checkpoint's own record
        first = f"{int(timeline):08X}{end // SEGMENT // 256:08X}{end // SEGMENT % 256:08X}"
        for file in (self.data / "pg_wal").glob(first[:8] + "?" * 16):
            if file.name >= first:
                with file.open("r+b") as segment:
                    segment.truncate(end % SEGMENT if file.name == first else 0)
                    segment.truncate(SEGMENT)
        self.postgres.start()

    def flipped_bit(self, servers, _copy):
        places = [self.any_value(server) for server in servers]
        for server in servers:
            server.kill()
        self.postgres.stop("fast")
        for file, page, line, value in filter(None, places):
            content = bytearray((self.data / file).read_bytes())
            (pointer,) = struct.unpack_from("<I", content, page * PAGE + 20 + 4 * line)
            start = page * PAGE + (pointer & 0x7FFF)
            found = content.rindex(value, start + content[start + 22], start + (pointer >> 17))
            content[found] ^= 1 << self.chance.randrange(8)
            (self.data / file).write_bytes(content)
        self.postgres.start()
        for server in servers:
            server.start()

    def any_value(self, server):
        """Its file, page, line and bytes."""
        table, column = self.chance.choice(COLUMNS[server.program])
        query = f"SELECT pg_relation_filepath(tableoid), ctid, {column} FROM {table} ORDER BY 3, 2"
        if not (rows := self.postgres.sql(server.url, query)):
            return None
        file, row, text = self.chance.choice(rows)
        value = bytes.fromhex(text[2:]) if column == "token" else struct.pack("<q", int(text))
        return file, *map(int, row.strip("()").split(",")), value

    def crash(self):
        self.postgres.stop("immediate")
        self.postgres.start()
