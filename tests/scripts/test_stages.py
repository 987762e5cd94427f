"""The build refuses an include that points the wrong way."""

import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROJECT = f"""
cmake_minimum_required(VERSION 3.21)
project(stages LANGUAGES CXX)
function(cubind_warnings)
endfunction()
include("{ROOT}/cmake/stages.cmake")
cubind_stage(low)
cubind_stage(middle USES low OWNS inja)
cubind_stage(high USES middle SHUNS <fstream>)
"""


class Stages(unittest.TestCase):
    def test_includes_point_one_way(self):
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, "CMakeLists.txt").write_text(PROJECT)
            for stage in ("low", "middle", "high"):
                Path(scratch, stage).mkdir()
                Path(scratch, stage, "code.cpp").touch()
                Path(scratch, stage, "api.hpp").touch()
            build = Path(scratch, "build")
            subprocess.check_output(["cmake", "-GNinja", "-S", scratch, "-B", build])
            for stage, header, allowed in [
                ("high", '"low/api.hpp"', True),
                ("middle", "<inja/inja.hpp>", True),
                ("low", "<fstream>", True),
                ("low", '"high/api.hpp"', False),
                ("low", '"low/../high/api.hpp"', False),
                ("low", "<high/api.hpp>", False),
                ("high", "<inja/inja.hpp>", False),
                ("high", "<fstream>", False),
            ]:
                with self.subTest(stage=stage, header=header):
                    file = Path(scratch, stage, "api.hpp")
                    file.write_text(f"#include {header}\n")
                    (build / f"{stage}.checked").unlink(missing_ok=True)
                    ran = subprocess.run(["ninja", "-C", build], capture_output=True, text=True)
                    file.write_text("")
                    self.assertEqual(ran.returncode == 0, allowed, ran.stdout)
                    self.assertEqual("may not include that" in ran.stdout, not allowed)
