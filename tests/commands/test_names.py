"""Output with a user's names in it compiles, or is refused with the cure."""

import json
import re
import subprocess

from command import CommandTest


def renamed(c_name, name):
    return {"names": [{"reason": "Taste.", "rename": {c_name: name}}]}


class Names(CommandTest):
    def test_a_clash_is_refused_with_a_line_that_mends_it(self):
        handle = "typedef struct abX* abThing; abStatus abCreate(abThing* t); "
        handle += "abStatus abDestroy(abThing t); "
        for declarations, culprit in [
            ("abStatus abLock(int m); abStatus abTryLock(int m);", "abTryLock"),
            (
                "typedef int abInt; abStatus abLock(int m); abStatus abTryLock(abInt m);",
                "abTryLock",
            ),
            ("typedef enum { AB_STD_A, AB_STD_B } abStd;", "abStd"),
            ("typedef struct abX* abNative; abStatus abUse(abNative n);", "abNative"),
            ("abStatus abOffsetof(int a, int b);", "abOffsetof"),
            (handle + "abStatus abUniqueThingRelease(abThing t);", "abUniqueThingRelease"),
        ]:
            with self.subTest(culprit):
                self.library(declarations)
                before = self.tree()
                cure = re.search(r'"names": .*', self.generate(exits=2))[0]
                self.assertEqual(self.tree(), before)
                self.assertIn(f'"{culprit}"', cure)
                self.library(declarations, annotations=json.loads(f"{{{cure}}}"))
                self.generate()

    def test_a_twin_may_share_its_name_with_a_wrapper_that_takes_something_else(self):
        self.library("abStatus abLock(int m); abStatus abTryLock(int m, int seconds);")
        self.assertNotIn("notice", self.generate())

    def test_a_keyword_is_no_name(self):
        flags = {"flags": {"class": {"reason": "Taste.", "constants": ["AB_*"]}}}
        for annotations in (renamed("abInit", "new"), flags):
            self.library("", annotations=annotations)
            self.assertRegex(self.generate(exits=2), r"ab.json:\d+: (new|class) is a keyword")

    def test_an_annotation_that_gives_wrong_code_is_refused(self):
        roles = {"abSet": {"level": "value default=AB_NO_SUCH_LEVEL"}}
        annotations = {"functions": [{"reason": "Usual.", "roles": roles}]}
        self.library("abStatus abSet(int level);", annotations=annotations)
        self.assertIn("undeclared identifier 'AB_NO_SUCH_LEVEL'", self.generate(exits=2))

    def test_a_loader_compiles_after_the_standard_headers_or_is_refused(self):
        self.write("used", "cuInit cuStreamQuery nvrtcVersion")
        loader = ("loader", "--functions", "used", "--major", "12", "--out", ".", "--namespace")
        for name in (
            "time",
            "log",
            "tm",
            "stat",
            "index",
            "size_t",
            "EOF",
            "dlopen",
            "CUstream_st",
        ):
            with self.subTest(name):
                self.assertIn("choose a name such as", self.cubind(*loader, name, exits=2))
        for name in ("gpu", "driver", "nvrtc", "init", "missing", "constants", "symbol", "thread"):
            with self.subTest(name):
                self.cubind(*loader, name)
                headers = ["-includecmath", "-includectime", "-includestring"]
                compiler = ["c++", "-std=c++17", "-fsyntax-only", *headers, f"{name}.cpp"]
                subprocess.run(compiler, cwd=self.folder, check=True)
