"""scripts/tidy.py finds a fault in every file, however the build reaches that file."""

import json
import shlex
import shutil
import sys

from workspace import SOURCE, Workspace


class Tidy(Workspace):
    def lint(self, expression, status):
        names = ["first.cpp", "clashing.cpp", "unity.cpp", "stray.cpp", "stray.hpp"]
        files = [self.root / "code" / name for name in names]
        unity = self.root / "build/Unity/unity_0_cxx.cxx"
        for path in (files[0], unity):
            path.parent.mkdir(parents=True)
        for file in files:
            file.write_text(f"static inline bool same(int a, int b) {{ return {expression}; }}\n")
        unity.write_text(f'#include "{files[2]}"\n')
        database = [
            {"file": str(file), "command": f"c++ -o CMakeFiles/{target}.dir/x.o -c {quoted}"}
            for file, target in [(files[0], "stage"), (files[1], "stage"), (unity, "suite")]
            for quoted in [shlex.quote(str(file))]
        ]
        (self.root / "build/compile_commands.json").write_text(json.dumps(database))
        shutil.copy(SOURCE / ".clang-tidy", self.root)
        return files, self.call(sys.executable, "scripts/tidy.py", *files, status=status).stdout

    def test_private_names_may_clash(self):
        self.assertIn("5 files in 5 units", self.lint("a == b", status=0)[1])

    def test_every_file_is_read(self):
        files, output = self.lint("a == a", status=1)
        for file in files:
            self.assertRegex(output, rf"/{file.name}:1:.*misc-redundant-expression")
