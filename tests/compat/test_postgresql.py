import json
import shutil

import test_tokens
import test_toll
from makers import postgresql, toll
from workshop import SAMPLES, Workshop, for_each_sample, samples_of


def source_of(sample, kind):
    return json.loads((sample / "record.json").read_text())[kind]


class FromDump:
    """In place of its source's SQLite files, the servers get the dump."""

    def open_sample(self):
        self.copy_in(SAMPLES / source_of(self.sample, self.kind), self.folder)
        (self.folder / "keys/pairgate.db").unlink()
        shutil.rmtree(self.folder / "toll", ignore_errors=True)
        self.mode += ["--database", postgresql.loaded(self.sample / f"{self.kind}.sql")]


@for_each_sample("postgresql")
class Tokens(FromDump, test_tokens.TokenChecks, Workshop):
    kind = "tokens"


@for_each_sample("postgresql")
class Toll(FromDump, test_toll.TollChecks, toll.Site):
    kind = "toll"


class Schemas(postgresql.Maker):
    def shape_of(self, url):
        versions = "TABLE pairgate.schema_version UNION ALL TABLE pairgate_toll.schema_version"
        return postgresql.server().sql(url, versions), postgresql.dump(url, "--schema-only")

    def test_the_newest_dump_has_the_schemas_that_the_programs_make(self):
        newest = samples_of("postgresql")[-1]
        stored = postgresql.loaded(newest / "toll.sql")
        made = self.shape_of(self.moved("toll", source_of(newest, "toll")))
        advice = "raise the schema's version, and run tests/compat/make_samples.py postgresql"
        self.assertEqual(made, self.shape_of(stored), advice)

        postgresql.server().sql(stored, "ALTER TABLE pairgate.spent ADD note TEXT")
        self.assertNotEqual(made, self.shape_of(stored), "a planted change went unseen")
