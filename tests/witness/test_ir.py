"""The IR of every pinned release, and of the parse suite's cases, against independent witnesses."""

import copy
import functools
import json
import os
import re
import tempfile
import unittest
from pathlib import Path

from compiler import Witness, run

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "tests/parse/cases"
PINS = json.loads((ROOT / "specs/releases.json").read_text())
RELEASES = [pin["release"] for pin in PINS["test_releases"] + PINS["releases"]]
PER_THREAD = "-DCUDA_API_PER_THREAD_DEFAULT_STREAM"


def include_folder(release):
    return ROOT / ".cache/toolkits" / release / "include"


def spec_of(library):
    text = (ROOT / f"specs/libraries/{library}.json").read_text()
    return json.loads(re.sub(r"(?m)^\s*//.*", "", text))


@functools.cache
def parsed(release):
    with tempfile.TemporaryDirectory() as out:
        run(os.environ["CUBIND"], "parse", "--toolkit", include_folder(release), "--out", out)
        return {
            path.stem: json.loads(path.read_text()) for path in sorted(Path(out).glob("*.json"))
        }


def cases():
    return {path.stem: json.loads(path.read_text()) for path in sorted(CASES.glob("*.json"))}


def named(release, kind, name):
    return next(item for item in parsed(release)["driver"][kind] if item["name"] == name)


def symbols(libraries, key="symbol"):
    functions = [function for library in libraries for function in library["functions"]]
    return {function["name"]: function.get(key, function["symbol"]) for function in functions}


class Compiler(unittest.TestCase):
    def confirm(self, witness, libraries, per_thread):
        self.assertEqual(witness.imports(libraries, check=True), symbols(libraries))
        self.assertEqual(
            witness.imports(libraries, per_thread), symbols(libraries, "per_thread_symbol")
        )

    def test_confirms_every_release_and_finds_no_function_missing(self):
        for release in RELEASES:
            with self.subTest(release):
                libraries = parsed(release)
                self.assertLessEqual({"driver", "runtime", "nvrtc"}, set(libraries))
                self.assertEqual({ir["release"] for ir in libraries.values()}, {release})
                headers = [header for name in libraries for header in spec_of(name)["headers"]]
                folder = include_folder(release)
                witness = Witness(folder, headers)
                self.confirm(witness, libraries.values(), PER_THREAD)
                declared = {
                    name for name, header in witness.declared().items() if folder in header.parents
                }
                self.assertEqual(declared, set(symbols(libraries.values()).values()))

    def test_confirms_every_case(self):
        self.assertTrue(cases())
        for name, library in cases().items():
            with self.subTest(name):
                self.confirm(Witness(CASES, [f"{name}.h"]), [library], "-DDEMO_PER_THREAD")

    def test_refutes_a_wrong_ir(self):
        for name, path, wrong in [
            ("layouts", ["records", 0, "size"], 8),
            ("layouts", ["records", 1, "fields", 1, "offset"], 8),
            ("types", ["enums", 0, "enumerators", 1, "value"], 1),
            ("types", ["functions", 0, "parameters", 2, "type"], "int"),
            ("macros", ["constants", 0, "value"], "1"),
        ]:
            library = copy.deepcopy(cases()[name])
            functools.reduce(lambda node, key: node[key], path[:-1], library)[path[-1]] = wrong
            with (
                self.subTest(path),
                self.assertRaisesRegex(AssertionError, "static.(assert|cast)|refuted_"),
            ):
                Witness(CASES, [f"{name}.h"]).imports([library], check=True)


class AbiVersions(unittest.TestCase):
    def test_each_is_that_of_a_typedef_with_the_functions_parameter_count(self):
        for release in RELEASES:
            for name, library in parsed(release).items():
                if header := spec_of(name).get("abi_header"):
                    text = (include_folder(release) / header).read_text()
                    with self.subTest(release=release, library=name):
                        self.check(library, text)

    def check(self, library, text):
        typedefs = dict(re.findall(r"\*\s*PFN_(\w+)\)\s*\(([^;]*)\);", text))
        # From 12.4 to 12.9 one typedef lacks its version, and a macro supplies it.
        for plain, versioned in re.findall(r"#define PFN_(\w+)\s+PFN_(\w+)", text):
            if plain in typedefs:
                typedefs[versioned] = typedefs[plain]
        for function in library["functions"]:
            for mode in ("", "per_thread_"):
                if symbol := function.get(f"{mode}symbol"):
                    base, stream = re.fullmatch(r"(\w+?)(?:_v\d+)?(_pt\w\w)?", symbol).groups("")
                    parameters = typedefs[f"{base}_v{function[f'{mode}abi_version']}{stream}"]
                    count = parameters.count(",") + (parameters.strip() not in ("", "void"))
                    self.assertEqual(count, len(function["parameters"]), symbol)

    def test_those_that_other_bindings_got_wrong(self):
        for release, name, symbol, version in [
            ("12.9", "cuDeviceGetUuid", "cuDeviceGetUuid", 9020),
            ("12.9", "cuDeviceGetUuid_v2", "cuDeviceGetUuid_v2", 11040),
            ("13.0", "cuStreamGetCtx", "cuStreamGetCtx", 9020),
            ("12.9", "cuCtxCreate", "cuCtxCreate_v2", 3020),
            ("13.0", "cuCtxCreate", "cuCtxCreate_v4", 12050),
            ("12.9", "cuLibraryEnumerateKernels", "cuLibraryEnumerateKernels", 12040),
        ]:
            function = named(release, "functions", name)
            self.assertEqual((function["symbol"], function["abi_version"]), (symbol, version))
        memcpy = named("13.0", "functions", "cuMemcpy")
        self.assertEqual((memcpy["abi_version"], memcpy["per_thread_abi_version"]), (4000, 7000))


class KnownFacts(unittest.TestCase):
    def test_layouts(self):
        resource = named("13.0", "records", "CUDA_RESOURCE_DESC")
        self.assertEqual((resource["size"], resource["fields"][1]["offset"]), (144, 8))
        attribute = named("13.0", "records", "CUlaunchAttribute")
        self.assertEqual((attribute["size"], attribute["fields"][1]["type"]), (72, "char[4]"))
        alignments = [named(one, "records", "CUtensorMap")["align"] for one in ("12.9", "13.0")]
        self.assertEqual(alignments, [64, 128])

    def test_a_sentinel_does_not_inherit_its_neighbours_comment(self):
        *_, last, sentinel = named("13.0", "enums", "CUjitInputType")["enumerators"]
        self.assertEqual((last.get("deprecated"), sentinel.get("deprecated")), (True, None))


class Schema(unittest.TestCase):
    def setUp(self):
        import jsonschema

        schema = json.loads((ROOT / "specs/ir.schema.json").read_text())
        jsonschema.Draft7Validator.check_schema(schema)
        self.validator = jsonschema.Draft7Validator(schema)

    def test_describes_every_release_and_case(self):
        seen = set()
        everything = [*cases().values(), *(ir for one in RELEASES for ir in parsed(one).values())]
        for library in everything:
            # Most declarations recur in every release, and validation is slow.
            fresh = dict(library)
            for key, items in library.items():
                if isinstance(items, list):
                    fresh[key] = [item for item in items if repr(item) not in seen]
                    seen.update(map(repr, fresh[key]))
            self.validator.validate(fresh)

    def test_refuses_what_is_not_ir(self):
        library = cases()["types"]
        for change in [{"symbol": "two words"}, {"returns": "int;"}, {"unknown": 1}]:
            functions = [library["functions"][0] | change]
            self.assertFalse(self.validator.is_valid(library | {"functions": functions}), change)
