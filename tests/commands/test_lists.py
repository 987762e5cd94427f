"""Function lists as tools, mail and spreadsheets give them."""

from command import CommandTest

PASTED = [
    "U cuCtxCreate_v2,",
    "U cuCtxCreate_v2 (needed)",
    "                 U cuCtxCreate_v2\t/home/a//main.cpp:12",
    "cuCtxCreate:",
    "cuCtxCreate\u00a0",
    "U __imp_cuCtxCreate_v2",
    "00A 00000000 UNDEF  notype ()    External     | __imp__cuCtxCreate_v2@12",
    "     4: 0000000000000000     0 FUNC    GLOBAL DEFAULT  UND cuCtxCreate_v2",
    "main.cpp:(.text+0x1e): undefined reference to `cuCtxCreate_v2'",
    "build//main.o:   U _cuCtxCreate_v2",
    "src/a.c:3:  CHECK(\x1b[01;31m\x1b[KcuCtxCreate\x1b[m\x1b[K(&context, 0, device));",
    "> > \u2022 \u201ccuCtxCreate\u201d \u2013 we need this",
    "- _cuCtxCreate_",
    "| `cuCtx\u200bCreate` | yes |",
    '2;"cuCtxCreate";WAHR;;',
    "<td>cuCtxCreate</td>",
    "cuInit cuCtxCreate# and a comment",
]


class Lists(CommandTest):
    def gate(self, text, exits, *options):
        self.write("used", text)
        gate = ("diff", "12.9", "13.0", "--functions", "used", "--fail-on-breaking")
        return self.cubind(*gate, *options, exits=exits)

    def loader(self, text, exits=0):
        self.write("used", text)
        options = ("--functions", "used", "--major", "12", "--out", "out")
        return self.cubind("loader", *options, exits=exits)

    def test_a_name_counts_wherever_it_stands(self):
        self.gate("cuInit\n", 0)
        for line in PASTED:
            with self.subTest(line):
                self.assertIn("cuCtxCreate", self.gate(f"cuInit\n{line}\n", 1))
                self.loader(f"cuInit\n{line}\n")
                self.assertIn(b'"cuCtxCreate_v2"', self.tree("out")["cubind_loader.cpp"])

    def test_all_else_is_passed_over_with_a_notice(self):
        text = "Hello,\n U cuInit\n U cuFileDriverOpen\n0010 T cuCheck\n U cudaProfilerStart\n"
        text += "#3 0x1139 in cuCtxCreate_v2 ()\n U malloc\n"
        for printed in (self.gate(text, 0), self.loader(text)):
            for notice in (
                "used:3: cuFileDriverOpen is no name",
                "used:4: cuCheck is no name",
                "used:5: cudaProfilerStart is no name",
                "used:6: cuCtxCreate_v2 is in a comment",
                "used: 2 line(s) name nothing of these libraries, and are passed over: 1, 7",
            ):
                self.assertIn(f"notice: {notice}", printed)

    def test_a_mistyped_name_is_an_error(self):
        for line in ("cuCtxCraete", "- cuctxcreate", "cuInit, cuCtxCraete", "3. CuCtxCreate()"):
            with self.subTest(line):
                for printed in (self.gate(f"cuInit\n{line}", 2), self.loader(f"cuInit\n{line}", 2)):
                    self.assertRegex(printed, 'used:2: .*did you mean "?cuCtxCreate"?[?]')

    def test_a_name_outside_the_chosen_libraries_is_no_error(self):
        printed = self.gate("cuInit\ncudaMalloc\n", 0, "--library", "driver")
        self.assertIn("used:2: cudaMalloc is outside --library", printed)

    def test_only_the_first_unknown_names_cost_a_suggestion(self):
        text = "".join(f"cuUnknown{number}\n" for number in range(2000))
        for printed in (self.gate(text, 2), self.loader(text, 2)):
            self.assertEqual(printed.count("did you mean"), 20)
            self.assertIn("used:2000: ", printed)

    def test_a_byte_order_mark_gives_the_encoding(self):
        text = "\ufeff# \U0001f680 caf\u00e9\r\ncuInit\r\ncuCtxCreate\r\n"
        for encoding in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le"):
            with self.subTest(encoding):
                self.assertNotIn("notice", self.gate(text.encode(encoding), 1))
        self.gate("# caf\u00e9\ncuCtxCreate\u00a0\n".encode("cp1252"), 1)
        self.assertIn(
            "UTF-16 without a byte-order mark", self.gate("cuInit".encode("utf-16-le"), 2)
        )
