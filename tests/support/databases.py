"""Changing the product's SQLite files from outside."""

import contextlib
import sqlite3

CHECKSUM_BYTES = 8


@contextlib.contextmanager
def editing(file, timeout=30):
    """A transaction whose pages are left with no checksum, so that they do not count as damage."""
    with contextlib.closing(sqlite3.connect(file, timeout)) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        ((size,),) = database.execute("PRAGMA page_size")
    with open(file, "r+b") as raw:
        has_checksums = raw.read(21)[20] == CHECKSUM_BYTES
        for end in range(size, raw.seek(0, 2) + 1, size) if has_checksums else ():
            raw.seek(end - CHECKSUM_BYTES)
            raw.write(bytes(CHECKSUM_BYTES))
    with contextlib.closing(sqlite3.connect(file, timeout)) as database, database:
        yield database
