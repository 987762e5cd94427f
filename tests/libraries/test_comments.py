"""`--comments`: the headers' comments reach the declarations as text, and nothing that is kept."""

import os
import random
import re

from bundle import ROOT, TOOLKITS, BundleTest, five_keys

TOOLKIT = TOOLKITS / "13.0"
AWKWARD = [b"\\", b"??/", b"*/", b"/*", b"\xff", b"\xe2\x80", b"\xe2\x80\xae", b"\xc2\xb5s", b"?"]
AWKWARD += [b" ", b" ", b"\t", b"\x0c", b"\x1a", b"*", b"/", b"#endif", b"<$ x $>", b"word" * 5]


def comment_before(declaration, text):
    before = text[: text.index(declaration)].splitlines()[:-1]
    lines = []
    while before[-1].strip().startswith("///"):
        lines.insert(0, before.pop().strip()[4:])
    return lines


class Comments(BundleTest):
    def header(self, name):
        return (self.tree() / "include/cubind" / name).read_text()

    def generate_for(self, declarations):
        opening = b'// Licence.\n#pragma once\nextern "C" {\n'
        self.write("odd.h", opening + declarations + b"}\n")
        spec = self.write("odd.json", five_keys("odd", "odd.h", "odd", "int", 0, "libodd.so"))
        self.generate(TOOLKIT, "--spec", spec, "--library", "odd", "--comments")

    def test_each_declaration_gets_its_own_comment(self):
        self.generate_for(
            b"int oddBare(void);\n"
            b"/**\r\n * Takes 5 \xc2\xb5s.\r\n *\r\n *   Indented.\r\n */\r\nint oddBlock(void);\n"
            b"/// One.\n/// Two.\nint oddLines(void);  // Of the lines.\nint oddAfter(void);\n"
            b"/** Sides. */\nenum oddSide { ODD_LEFT, /**< Port. */ ODD_RIGHT };\n"
        )
        for file in ("odd/raw.hpp", "odd/api/other.hpp"):
            text = self.header(file)
            copied = {
                name: comment_before(re.search(rf" {name}[(;]", text)[0], text)[2:]
                for name in ("bare", "block", "lines", "after")
            }
            block = ["Takes 5 \u00b5s.", "", "  Indented."]
            expected = {"bare": [], "block": block, "lines": ["One.", "Two."], "after": []}
            self.assertEqual(copied, expected)
        enums = self.header("odd/enums.hpp")
        self.assertEqual(comment_before("class side", enums)[-1], "Sides.")
        self.assertEqual(comment_before("left =", enums), ["Port."])
        self.assertEqual(comment_before("right =", enums), [])

    def test_any_bytes_stay_inside_the_comment(self):
        chance = random.Random(5)
        declarations = b""
        count = 150
        for number in range(count):
            text = b"".join(chance.choices(AWKWARD, k=chance.randrange(1, 90)))
            if number % 2:
                comment = b"/** said " + text.replace(b"*/", b"* /") + b" */"
            else:
                comment = b"// said " + text + b"."
            declarations += comment + b"\nint oddCall%d(void);\n" % number
        self.generate_for(declarations)
        text = self.header("odd/raw.hpp")  # Which fails unless it is UTF-8.
        self.assertEqual(text.count("/// said"), count)
        self.assertNotRegex(text, r"\\\s*\n|\?\?/|\*/|/\*|[\x0c\x1a\u202e]")
        self.check_syntax(TOOLKIT, ["odd"])

    def test_nvidias_wording_is_copied_only_when_asked(self):
        libraries = ["driver", "nvrtc"]
        self.generate(TOOLKIT, "--library", ",".join(libraries), "--comments")
        self.check_syntax(TOOLKIT, libraries)
        # A macro renames this function, which hides its comment from libclang.
        brief = comment_before(" mem_alloc(", self.header("driver/api/mem.hpp"))
        (brief,) = [line for line in brief if "\\brief" in line]
        self.assertIn(brief, (TOOLKIT / "include/cuda.h").read_text(errors="replace"))
        for folder in ("generated", "specs"):
            self.command("grep", "-rqF", "\\brief", ROOT / folder, exits=1)

    def test_committed_output_and_stored_history_refuse_it(self):
        # A checkout of its own, so that a broken guard spoils nothing.
        for folder in ("specs", "templates", "runtime"):
            (self.scratch / folder).symlink_to(ROOT / folder)
        (self.scratch / "generated").mkdir()
        self.environment["CUBIND_DATA"] = str(self.scratch)
        generate = [os.environ["CUBIND"], "generate", "--comments", "--out"]
        said = self.command(*generate, "generated/.", "--toolkit", TOOLKIT, exits=2)
        self.assertIn("committed output", said)
        self.assertIn("--toolkit", self.command(*generate, "elsewhere", exits=2))
