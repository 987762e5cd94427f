"""Plants faults in a copy of the checkout, one at a time, for scripts/plant-faults."""

import json
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

GENERATE = ("build/bin/cubind", "generate", "--out", "generated")


@dataclass
class Fault:
    name: str
    file: str
    old: str
    new: str
    suite: str  # The folder of tests/ to try first, which saves building the others.


class Copy:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.suites = sorted(each.parent.name for each in root.glob("tests/*/CMakeLists.txt"))

    def run(self, *command: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(command, cwd=self.root, capture_output=True, text=True, check=False)

    def require(self, *command: str) -> None:
        """A fault that does not build says nothing of the tests."""
        ran = self.run(*command)
        if ran.returncode != 0:
            sys.exit(f"{' '.join(command)} failed:\n{ran.stdout[-4000:]}{ran.stderr[-4000:]}")

    def regenerate(self) -> None:
        self.require("ninja", "-C", "build", "cubind")
        self.require(*GENERATE)

    def failures(self, suite: str) -> list[str]:
        self.require("ninja", "-C", "build", f"tests/{suite}/all")
        options = ["-L", f"^{suite}$", "-j2", "--no-tests=error", "--stop-on-failure"]
        ran = self.run("ctest", "--test-dir", "build", *options)
        failed = re.findall(r"^\s+\d+ - (\S+) \((?!Skipped)", ran.stdout, re.MULTILINE)
        if ran.returncode != 0 and not failed:
            sys.exit(f"the suite {suite} did not run:\n{ran.stdout}{ran.stderr}")
        return failed

    def catcher(self, fault: Fault) -> str:
        """The first suite that fails with the fault, and its test; empty if none does."""
        file = self.root / fault.file
        sound = file.read_text()
        if fault.old not in sound:
            sys.exit(f"{fault.file} no longer has the text that '{fault.name}' replaces")
        file.write_text(sound.replace(fault.old, fault.new, 1))
        try:
            # As a maintainer would, so that it is not the stale output that gives the fault away.
            if not fault.file.startswith("generated/"):
                self.require("ninja", "-C", "build", "cubind")
                if "is published" in self.run(*GENERATE).stderr:
                    return "the generator (specs/published)"
                self.regenerate()
            for suite in sorted(self.suites, key=lambda name: name != fault.suite):
                if failed := self.failures(suite):
                    return f"{suite} ({failed[0]})"
            return ""
        finally:
            file.write_text(sound)
            self.regenerate()


def main() -> int:
    copy, names = Copy(Path(sys.argv[1])), sys.argv[2:]
    faults = [Fault(**each) for each in json.loads((copy.root / "scripts/faults.json").read_text())]
    if unknown := set(names) - {fault.name for fault in faults}:
        sys.exit(f"scripts/faults.json has no fault called {', '.join(sorted(unknown))}")
    faults = [fault for fault in faults if fault.name in names or not names]
    copy.regenerate()
    for suite in sorted({fault.suite for fault in faults}):
        if failed := copy.failures(suite):
            sys.exit(f"{failed[0]} fails without any fault")
    missed = 0
    for fault in faults:
        catcher = copy.catcher(fault)
        missed += not catcher
        print(f"{fault.name:28} {catcher or 'NOT CAUGHT'}", flush=True)
    print(f"{len(faults) - missed} of {len(faults)} faults were caught")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
