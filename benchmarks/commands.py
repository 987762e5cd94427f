"""What compiling against cubind, and running it, costs: each as a ratio to its baseline.

Every round runs each command of a comparison once under hyperfine, in an order that rotates.
A figure is the median of the rounds' ratios, with its quartiles.
"""

import argparse
import json
import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from shlex import quote

ROOT = Path(__file__).resolve().parents[1]
CUBIND = quote(str(ROOT / "build/bin/cubind"))
TOOLKIT = ROOT / ".cache/toolkits/13.2"
CUDA = f"-isystem {quote(str(TOOLKIT / 'include'))}"
THREE_HEADERS = "#include <cuda.h>\n#include <cuda_runtime.h>\n#include <nvrtc.h>\n"
INCLUDE_BASELINE = "#include <cuda.h>\n#include <string>\n#include <vector>\n"


def source(name: str, text: str, scratch: Path) -> str:
    (scratch / name).write_text(text)
    return name


def compare(commands: dict[str, str], rounds: int, scratch: Path, clock: str = "wall") -> None:
    """The first command is the baseline. Each starts without the folder `out`."""
    names = list(commands)
    times: dict[str, list[float]] = {name: [] for name in names}
    for turn in range(rounds):
        order = names[turn % len(names) :] + names[: turn % len(names)]
        once = ["--shell=none", "--runs=1", "--style=none", "--prepare=rm -rf out"]
        subprocess.run(
            ["hyperfine", *once, "--export-json=times.json", *(commands[name] for name in order)],
            cwd=scratch,
            check=True,
        )
        results = json.loads((scratch / "times.json").read_text())["results"]
        for name, ran in zip(order, results, strict=True):
            times[name].append(ran["mean"] if clock == "wall" else ran["user"] + ran["system"])
    print(f"\n{names[0]}: {statistics.median(times[names[0]]) * 1000:.0f} ms, {clock} time")
    for name in names[1:]:
        ratios = [ours / base for ours, base in zip(times[name], times[names[0]], strict=True)]
        low, middle, high = statistics.quantiles(ratios, n=4, method="inclusive")
        print(f"  {name:<46} {middle:6.2f}x  ({low:.2f} to {high:.2f})", flush=True)


def include(name: str, text: str, scratch: Path) -> str:
    folders = ["generated/ctk13/include", "runtime/core/include", "runtime/kit/include"]
    flags = " ".join(f"-I{quote(str(ROOT / folder))}" for folder in folders)
    return f"g++ -std=c++17 -fsyntax-only {flags} {CUDA} {source(name, text, scratch)}"


def includes(rounds: int, scratch: Path) -> None:
    (scratch / "list.txt").write_text("\n".join(driver_functions()[::6][:80]))
    loader = f"{CUBIND} loader --functions list.txt --major 13 --out"
    subprocess.run(f"{loader} loader", shell=True, cwd=scratch, check=True, capture_output=True)
    light = {
        "including cuda.h": "#include <cuda.h>\n",
        "<cubind/driver/raw.hpp>": "#include <cubind/driver/raw.hpp>\n",
        "a loader of 80 functions": '#include "loader/cubind_loader.hpp"\n',
    }
    whole = {
        "including cuda.h, <string>, <vector>": INCLUDE_BASELINE,
        "<cubind/driver.hpp>": "#include <cubind/driver.hpp>\n",
    }
    for texts in (light, whole):
        commands = {
            name: include(f"include{number}.cpp", text, scratch)
            for number, (name, text) in enumerate(texts.items())
        }
        compare(commands, rounds, scratch, "CPU")


def first_build(rounds: int, scratch: Path) -> None:
    commands = {"including cuda.h, <string>, <vector>": include("a.cpp", INCLUDE_BASELINE, scratch)}
    for kind in ("None", "Release"):
        options = [f"-DCMAKE_BUILD_TYPE={kind}", f"-DCUBIND_CUDA_INCLUDE_DIR={TOOLKIT}/include"]
        subprocess.run(
            [
                "cmake",
                f"-S{ROOT}",
                f"-B{kind}",
                "-GNinja",
                "-DCUBIND_BUILD_GENERATOR=OFF",
                *options,
            ],
            cwd=scratch,
            check=True,
            capture_output=True,
        )
        commands[f"first build of cubind::driver, {kind}"] = (
            f"cmake --build {kind} --target cubind_driver --clean-first"
        )
    compare(commands, max(3, rounds // 5), scratch, "CPU")


def driver_functions() -> list[str]:
    history = json.loads((ROOT / "specs/ir/ctk13/driver.json").read_text())
    return sorted({function["name"] for function in history["functions"]})


def generator(rounds: int, scratch: Path) -> None:
    headers = source("three.hpp", THREE_HEADERS, scratch)
    toolkit = f"--toolkit {quote(str(TOOLKIT))} --out out"
    three = "--library driver,runtime,nvrtc"
    commands = {
        "clang++ -fsyntax-only, three headers": f"clang++ -fsyntax-only -xc++ {CUDA} {headers}",
        "cubind parse, three headers": f"{CUBIND} parse {toolkit} {three}",
        "cubind generate --toolkit, three headers": f"{CUBIND} generate {toolkit} {three}",
        "cubind generate --toolkit, all ten libraries": f"{CUBIND} generate {toolkit}",
        "castxml": f"castxml --castxml-output=1 -xc++ {CUDA} {headers} -o out",
        "bindgen": f"bindgen {headers} -o out --allowlist-file '.*/toolkits/.*' -- {CUDA}",
    }
    compare(commands, rounds, scratch)
    (scratch / "list.txt").write_text("\n".join(driver_functions()[::6][:80]))
    commands = {
        "cubind generate": f"{CUBIND} generate --out out",
        "cubind loader, 80 functions": f"{CUBIND} loader --functions list.txt --major 13 --out out",
    }
    compare(commands, rounds, scratch)
    peak = peak_mb(f"{CUBIND} generate {toolkit}", scratch)
    print(f"\npeak memory of generate --toolkit: {peak} MB")


def peak_mb(command: str, scratch: Path) -> int:
    shutil.rmtree(scratch / "out", ignore_errors=True)
    ran = subprocess.run(
        f"/usr/bin/time -f %M {command}", shell=True, cwd=scratch, check=True, capture_output=True
    )
    return int(ran.stderr.split()[-1]) // 1024


def synthetic_library(times: int, scratch: Path) -> str:
    """At `times` 1, about as many declarations of each kind as cuda.h has."""
    lines = [
        "typedef enum { SY_SUCCESS, SY_FAILURE } syResult;",
        "typedef struct syThing_st* syThing;",
    ]
    for i in range(120 * times):
        members = ", ".join(f"SY_KIND{i}_VALUE{j}" for j in range(8))
        lines.append(f"typedef enum {{ {members} }} syKind{i};")
        lines.append(f"typedef struct {{ int a; double b; syKind{i} kind; }} syInfo{i};")
        lines.append(f"#define SY_LIMIT{i} {i}")
        for j in range(4):
            lines.append("/** Gives a value.\n * \\param info - Returned value\n */")
            lines.append(
                f"syResult syGetItem{i}x{j}(syThing thing, syKind{i} kind, syInfo{i}* info);"
            )
    header = source(f"synthetic{times}.h", 'extern "C" {\n' + "\n".join(lines) + "\n}\n", scratch)
    spec = {
        "library": "synthetic",
        "headers": [header],
        "prefix": "sy",
        "status": {"type": "syResult", "success": "SY_SUCCESS"},
        "shared_library": {"linux": ["libsynthetic.so"]},
    }
    name = source(f"synthetic{times}.json", json.dumps(spec), scratch)
    library = f"--spec {name} --library synthetic"
    return f"{CUBIND} generate --toolkit {quote(str(TOOLKIT))} {library} --out out"


def scaling(rounds: int, scratch: Path) -> None:
    commands = {
        "generate, a synthetic header": synthetic_library(1, scratch),
        "with ten times the declarations": synthetic_library(10, scratch),
    }
    compare(commands, max(3, rounds // 3), scratch)
    small, large = (peak_mb(command, scratch) for command in commands.values())
    print(f"  peak memory: {small} MB, then {large} MB: {large / small:.2f}x")


def main() -> None:
    parts: dict[str, Callable[[int, Path], None]] = {
        part.__name__: part for part in (includes, first_build, generator, scaling)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; by default all")
    parser.add_argument("--rounds", type=int, default=15)
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"unknown part: {', '.join(unknown)}")
    for name in arguments.parts or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](arguments.rounds, Path(scratch))


if __name__ == "__main__":
    main()
