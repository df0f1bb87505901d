"""How the product is built: its optimisation, what each part can include, and what is linked."""

import json
import os
import re
import shlex
import subprocess
import unittest
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["PAIRGATE_BUILD"])
COMMANDS = [
    shlex.split(entry["command"])
    for entry in json.loads((BUILD / "compile_commands.json").read_text())
    if not entry["file"].endswith(".S")
]


def object_of(command):
    return command[command.index("-o") + 1]


def can_include(target, header):
    command = next(each for each in COMMANDS if f"/{target}.dir/" in object_of(each))
    result = subprocess.run(
        [*command[: command.index("-o")], "-E", "-P", "-x", "c++", "-"],
        input=f'#if __has_include("{header}")\nfound\n#endif\n',
        cwd=BUILD,
        capture_output=True,
        text=True,
        check=True,
    )
    return "found" in result.stdout


class Build(unittest.TestCase):
    @unittest.skipUnless(os.environ["PAIRGATE_BUILD_TYPE"] == "Release", "not a release build")
    def test_every_shipped_object_is_optimised(self):
        shipped = [each for each in COMMANDS if not object_of(each).startswith("tests/")]
        self.assertGreater(len(shipped), 100)
        for command in shipped:
            levels = [word for word in command if word.startswith("-O")]
            self.assertIn(levels[-1], ("-O2", "-O3"), object_of(command))

    def test_a_part_sees_only_what_another_exports(self):
        for outsider, header, owner in [
            ("pairgate-toll", "sdk/connection.hpp", "pairgate_load"),
            ("pairgate-toll", "holder/file.hpp", "pairgate_sdk"),
            ("pairgate-toll", "suites/suites.hpp", "pairgate_keys"),
            ("pairgate-toll", "curve/point.hpp", "pairgate_engines"),
            ("pairgate_console", "load/command.hpp", "pairgate"),
            ("pairgate_toll_rules", "sql/database.hpp", "pairgate_toll_store"),
            ("pairgate_toll_rules", "toll_store/queries.hpp", "pairgate_toll_store"),
            ("pairgate_services", "bls/verifier.hpp", "pairgate_bls"),
            ("pairgate_service", "pairgate/client.hpp", "pairgate_protocol"),
        ]:
            with self.subTest(header):
                self.assertTrue(can_include(owner, header))
                self.assertFalse(can_include(outsider, header))

    def test_no_include_goes_round_the_exports(self):
        for top in ("client", "common", "core", "server", "toll"):
            for file in (PROJECT / top).rglob("*.[ch]pp"):
                self.assertNotRegex(file.read_text(), r'#include "\.\.|grpc::internal', file)

    def test_the_programs_link_only_what_they_use(self):
        for_tests = r"PlainVector|Counting<|weil|split_pairing|Edwards|JacobiQuartic"
        for program, unwanted in [
            ("pairgate", r"pairgate::(?:service|toll|keys)::"),
            ("pairgated", r"pairgate::(?:lab|load|toll|sdk|Client)::"),
            ("pairgate-toll", r"pairgate::(?:lab|load|cli|keys|services)::"),
        ]:
            symbols = subprocess.check_output(["nm", "-C", BUILD / "bin" / program], text=True)
            self.assertIn("pairgate::engines::", symbols)
            self.assertEqual(re.findall(f"(?:{for_tests}|{unwanted}).*", symbols)[:3], [], program)
