"""scripts/toolkits.py, and the part of scripts/adopt-release that needs no generator."""

import json
import os
import shutil
import signal
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler

from workspace import SOURCE, Workspace, contents

TOOLKITS = "scripts/toolkits.py"
HEADER = "nvidia/cu13/include/cuda.h"


class Toolkits(Workspace):
    def pin_runtime(self, version, members):
        pin = self.publish("runtime", version, members)
        self.write_pins({"runtime": ["headers"]}, {"13.0": [pin]})

    def test_two_fetches_at_once_unpack_both_layouts_once(self):
        runtime = {
            HEADER: "driver",
            "nvidia/cu13/include/__init__.py": "",
            "nvidia/cu13/lib/libcudart.so.13": "cudart",
            "nvidia/cu13/lib/libnvrtc.alt.so.13": "",
        }
        compiler = {
            "nvidia/cuda_nvcc/include/crt/host.h": "crt",
            "nvidia/cuda_nvcc/nvvm/include/nvvm.h": "nvvm",
            "nvidia/cuda_nvcc/nvvm/lib64/libnvvm.so": "\0libnvvm.so.4\0",
        }
        wheels = {"runtime": runtime, "compiler": compiler}
        pins = [self.publish(name, "13.0.1", members) for name, members in wheels.items()]
        self.write_pins({name: ["headers", "libraries"] for name in wheels}, {"13.0": pins})

        runs = [self.start(TOOLKITS, "fetch", "--libraries", "13.0") for _ in range(2)]
        self.assertEqual("".join(self.finish(run).stderr for run in runs).count("fetching"), 1)
        self.assertEqual(
            contents(self.cache / "13.0"),
            {
                "include/cuda.h": b"driver",
                "include/crt/host.h": b"crt",
                "include/nvvm.h": b"nvvm",
                "lib/libcudart.so": b"cudart",
                "lib/libcudart.so.13": b"cudart",
                "lib/libnvvm.so": b"\0libnvvm.so.4\0",
                "lib/libnvvm.so.4": b"\0libnvvm.so.4\0",
            },
        )
        shutil.rmtree(self.index)
        self.assertEqual(self.call(TOOLKITS, "fetch").stderr, "")

    def test_a_new_pin_replaces_the_headers_only_if_its_hash_matches(self):
        self.pin_runtime("13.0.1", {HEADER: "old", "nvidia/cu13/include/gone.h": ""})
        self.call(TOOLKITS, "fetch")
        before = contents(self.cache / "13.0")

        self.pin_runtime("13.0.2", {HEADER: "new"})
        self.publish("runtime", "13.0.2", {HEADER: "tampered"})
        self.assertIn("HASHES", self.call(TOOLKITS, "fetch", status=2).stderr)
        self.assertEqual(contents(self.cache / "13.0"), before)

        self.pin_runtime("13.0.2", {HEADER: "new"})
        self.call(TOOLKITS, "fetch")
        self.assertEqual(contents(self.cache / "13.0"), {"include/cuda.h": b"new"})

    def test_a_name_that_leaves_its_folder_is_refused(self):
        for name in ("../../../escaped.h", f"{self.root}/escaped.h"):
            self.pin_runtime("13.0.1", {HEADER: "", f"nvidia/cu13/include/{name}": ""})
            self.assertIn("leave its folder", self.call(TOOLKITS, "fetch", status=2).stderr)
            self.assertEqual(list(self.scratch.rglob("escaped.h")), [])
            self.assertFalse((self.cache / "13.0").exists())

    def test_a_fetch_that_is_killed_leaves_nothing_and_the_next_one_works(self):
        self.pin_runtime("13.0.1", {HEADER: "driver"})
        downloading, killed = threading.Event(), threading.Event()

        class Stalling(SimpleHTTPRequestHandler):
            def copyfile(self, source, target):
                if not self.path.endswith(".whl"):
                    return super().copyfile(source, target)
                target.write(source.read(20))
                downloading.set()
                killed.wait(120)

            def log_message(self, *_):
                pass

        server = HTTPServer(("127.0.0.1", 0), lambda *a: Stalling(*a, directory=self.index))
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        self.environment |= {
            "PIP_INDEX_URL": f"http://127.0.0.1:{server.server_port}",
            "no_proxy": "127.0.0.1",
            "TMPDIR": str(self.scratch),
        }
        run = self.start(TOOLKITS, "fetch")
        reached = downloading.wait(120)
        os.killpg(run.pid, signal.SIGKILL)
        killed.set()
        self.finish(run, -signal.SIGKILL)
        self.assertTrue(reached)
        self.assertFalse((self.cache / "13.0").exists())

        self.environment["PIP_INDEX_URL"] = self.index.as_uri()
        self.call(TOOLKITS, "fetch")
        self.assertEqual(contents(self.cache / "13.0"), {"include/cuda.h": b"driver"})

    def test_only_a_whole_final_release_is_offered_and_pinned(self):
        versions = ["12.9.1", "13.0.1", "13.10.9", "13.10.80", "13.11.1rc1"]
        published = {
            version: [self.publish(name, version, {HEADER: ""}) for name in ("runtime", "crt")]
            for version in versions
        }
        self.publish("runtime", "13.2.1", {HEADER: ""})
        self.publish("crt", "13.2.1", {HEADER: ""}, "win_amd64")
        packages = {"runtime": ["headers"], "crt": ["headers"]}
        self.write_pins(packages, {"13.0": published["13.0.1"]})

        offered = self.call(TOOLKITS, "unpinned")
        self.assertEqual(offered.stdout, "13.10\n")
        self.assertIn("13.2 is only partly published: no crt", offered.stderr)

        before = self.pins.read_bytes()
        self.assertIn("crt==13.2", self.call(TOOLKITS, "pin", "13.2", status=2).stderr)
        self.call(TOOLKITS, "pin", "13.11", status=2)
        self.assertEqual(self.pins.read_bytes(), before)

        self.call(TOOLKITS, "pin", "13.10")
        newest = json.loads(self.pins.read_text())["releases"][-1]
        self.assertEqual(newest, {"release": "13.10", "wheels": published["13.10.80"]})

    def test_bad_pins_are_explained(self):
        committed = (SOURCE / "specs/releases.json").read_text()
        for old, new, message in [
            ('"format": 1,', '"format": 2,', "format 2 is not known"),
            ('"format": 1,', '"format": 1', "releases.json:3:"),
            ('"until"', '"untill"', 'unknown key "untill"'),
            ('"release": "12.1"', '"release": "12.0"', "12.0 is pinned twice"),
            ('"release": "12.1"', '"release": "../12"', "is not a release"),
        ]:
            self.pins.write_text(committed.replace(old, new, 1))
            self.assertIn(message, self.call(TOOLKITS, "list", status=2).stderr)

    def test_adoption_takes_the_pin_back_when_the_generator_fails(self):
        self.pin_runtime("13.0.1", {HEADER: ""})
        self.publish("runtime", "13.1.1", {HEADER: ""})
        before = self.pins.read_bytes()
        generator = self.stand_in("cubind", "echo 'cuda.h:1: broken' >&2; exit 2")
        self.environment |= {"CUBIND": str(generator), "CUBIND_NO_INSTALL": "1"}
        result = self.call("scripts/adopt-release", "13.1", status=2)
        self.assertIn("cuda.h:1: broken", result.stderr)
        self.assertEqual(self.pins.read_bytes(), before)

        # Failing tests keep the change, and a long diff still fits a pull request.
        self.stand_in("cubind", "seq 100000")
        shutil.copy(self.stand_in("failing", "exit 8"), self.root / "scripts/test")
        self.assertEqual(self.call("scripts/adopt-release", "13.1", status=1).stdout, "13.1\n")
        body = (self.root / "build/adoption/body.md").read_text()
        self.assertIn("The tests fail", body)
        self.assertIn("- runtime 13.1.1", body)
        self.assertLess(len(body), 65536)
        self.assertIn('"13.1.1"', self.pins.read_text())
