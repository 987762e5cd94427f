"""Headers that would keep a compiler busy for ever, crash it, or that it cannot read."""

from command import HEADER, OWN, CommandTest


class Headers(CommandTest):
    def refusal(self):
        return self.cubind("parse", *OWN, "--out", "ir", exits=2)

    def test_macros_that_double(self):
        lines = [f"#define AB_M{n + 1} (AB_M{n} + AB_M{n})" for n in range(30)]
        self.library("\n".join(["#define AB_M0 1", *lines]))
        self.assertIn("ab.h:21: the macro AB_M15 expands to more than the limit of", self.refusal())
        self.library("\n".join(["#define AB_M0 1", *lines[:10]]))
        self.cubind("parse", *OWN, "--out", "ir")
        self.assertIn(b'"1024"', self.tree("ir")["ab.json"])

    def test_macros_with_arguments_that_double(self):
        self.library(f"#define AB_D(x) x x\n#define AB_ALL {'AB_D(' * 40}1{')' * 40}")
        self.assertIn("ab.h: needs more than the limit of 1 GiB of memory; look", self.refusal())

    def test_nesting_that_overflows_the_compilers_stack(self):
        self.library(f"enum abDeep {{ AB_DEEP = {'~' * 500000}1 }};")
        self.assertRegex(self.refusal(), r"ab\.h.*nesting")

    def test_utf_16(self):
        for encoding in ("utf-16", "utf-16-le", "utf-16-be"):
            for name in ("ab.h", "inner.h", "toolkit/include/cuda.h"):
                with self.subTest(encoding=encoding, name=name):
                    self.setUp()
                    self.write("inner.h", "int inner(void);\n")
                    self.write("ab.h", HEADER.format('#include "inner.h"'))
                    self.write(name, self.tree()[name].decode().encode(encoding))
                    self.assertIn(f"{name}:1: is UTF-16", self.refusal())
