"""Fails if a test in CTest's JUnit report was skipped for any reason but a missing GPU."""

import re
import sys
from pathlib import Path
from xml.etree import ElementTree

# What GoogleTest and unittest print when they pass over some of a program's tests.
PART = re.compile(r"^.*(\[  SKIPPED \]|YOU HAVE \d+ DISABLED|\(.*skipped=\d+).*$", re.MULTILINE)
NO_GPU = re.compile(r"^skipped: there is no GPU( \(.*)?$", re.MULTILINE)
NO_PEER = "skipped: there is no second GPU"


def unexcused(report: Path) -> list[str]:
    found = []
    for test in ElementTree.parse(report).iter("testcase"):
        output = test.findtext("system-out") or ""
        output = re.sub(rf"\[  SKIPPED \] {output.count(NO_PEER)} tests?\.", "", output)
        if part := PART.search(output):
            found.append(f"{test.get('name')}: {part[0]}")
        elif test.get("status") in ("notrun", "disabled") and not NO_GPU.search(output):
            found.append(f"{test.get('name')}: {output.strip() or 'it was not run'}")
    return found


def main() -> int:
    skipped = unexcused(Path(sys.argv[1]))
    if skipped:
        print("Skipped, and not for lack of a GPU:", *skipped, sep="\n  ", file=sys.stderr)
    return 1 if skipped else 0


if __name__ == "__main__":
    sys.exit(main())
