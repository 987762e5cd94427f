"""Forgets the newest release; scripts/adopt-release must bring the committed tree back.

Needs the generator, named by CUBIND. The release's real headers are offered as one wheel in a
local index, so that neither the network nor a later patch from NVIDIA can change the outcome.
"""

import json
import os
import shutil

from workspace import SOURCE, Workspace, contents


class Adoption(Workspace):
    def differences(self, *folders):
        names = []
        for folder in folders:
            ours, committed = contents(self.root / folder), contents(SOURCE / folder)
            names += [f"{folder}/{n}" for n in ours | committed if ours.get(n) != committed.get(n)]
        return sorted(names)

    def test_the_committed_tree_comes_back(self):
        cubind = os.environ["CUBIND"]
        for folder in ("specs", "templates", "runtime", "cmake", "generated"):
            shutil.copytree(SOURCE / folder, self.root / folder, dirs_exist_ok=True)
        self.environment |= {
            "CUBIND": cubind,
            "CUBIND_DATA": str(self.root),
            "CUBIND_NO_INSTALL": "1",
        }
        *older, newest = self.call("scripts/toolkits.py", "list").stdout.split()
        toolkits = SOURCE / ".cache/toolkits"

        major = newest.partition(".")[0]
        shutil.rmtree(self.root / f"specs/ir/ctk{major}")
        shutil.rmtree(self.root / f"generated/ctk{major}")
        for release in older:
            if release.startswith(f"{major}."):
                self.call(cubind, "update", "--toolkit", toolkits / release)
        self.write_pins({"toolkit": ["headers"]}, {each: [] for each in older}, since=newest)
        self.assertIn(f"specs/ir/ctk{major}/driver.json", self.differences("specs/ir"))

        headers = contents(toolkits / newest / "include")
        members = {f"nvidia/cuda/include/{name}": text for name, text in headers.items()}
        pin = self.publish("toolkit", f"{newest}.1", members)
        self.assertEqual(self.call("scripts/adopt-release", "--no-tests").stdout, f"{newest}\n")

        self.assertEqual(self.differences("specs", "generated"), ["specs/releases.json"])
        pinned = json.loads(self.pins.read_text())["releases"]
        self.assertEqual([each["release"] for each in pinned], [*older, newest])
        self.assertEqual(pinned[-1]["wheels"], [pin])
        diff = (self.root / "build/adoption/diff.md").read_text()
        self.assertIn(newest, diff)
        self.assertIn(diff[:1000], (self.root / "build/adoption/body.md").read_text())
