"""What a template computes, and where it cannot."""

from command import CommandTest

LOOP = "<% for i in range(9999) %>"
END = "<% endfor %>"


class Templates(CommandTest):
    def expand(self, text, exits=0):
        self.write("mine/tree/{library}.txt.inja", "first line\n" + text)
        printed = self.generate("--templates", "mine", exits=exits)
        return printed if exits else self.tree("out")["ctk14/ab.txt"].decode().split("\n", 1)[1]

    def test_a_mistake_names_its_line_and_cause(self):
        for text, cause in [
            *(
                (f"<$ {f}(library.owners) $>", "empty list")
                for f in ("first", "last", "min", "max")
            ),
            ("<$ 5 % 0 $>", "zero as its divisor"),
            ("<$ 5 % 0.5 $>", "zero as its divisor"),
            ("<$ 5 / 0 $>", "division by zero"),
            ('<$ int("x") $>', 'int is given "x"'),
            ('<$ float("1e999") $>', 'float is given "1e999"'),
            ("<$ at([1], 1) $>", "out of range"),
            ("<$ upper(1) $>", "does not fit its use"),
            ("<$ range(-1) $>", "no negative one"),
            ('<$ "\\d" $>\n\n<$ 1 $>', "as in JSON"),
            ("<% for i in 3 %><% endfor %>", "needs an array"),
            ("<$ super() $>", "super"),
            (LOOP * 3 + END * 3, "limit of 50000000 steps"),
            (f'<% set s = "ab" %>{LOOP}<% set s = s + s %>{END}', "limit of 50000000 steps"),
            (f"<% set a.z = 1 %>{LOOP}<% set a.x = a %><% set a.y = a %>{END}", "limit of"),
            ('<$ join(range(999999), join(range(99999), "")) $>', "limit of 50000000 steps"),
        ]:
            with self.subTest(text):
                self.assertRegex(self.expand(text, 2), rf"library}}.txt.inja:2: .*{cause}")
                self.assertFalse((self.folder / "out").exists())

    def test_what_inja_documents_holds(self):
        for text, result in [
            (
                '<$ capitalize("") $>|<$ capitalize("ab") $>|<$ replace("aba", "a", "cc") $>',
                "|Ab|ccbcc",
            ),
            ("<$ -9223372036854775808 % -1 $> <$ 7 % 4 $> <$ 2 ^ 3 $> <$ 7 / 2 $>", "0 3 8 3.5"),
            ('<$ default(library.absent, "none") $> <$ exists("library.name") $>', "none true"),
            ("<$ sort([3, 1, 2]) $> <$ last([1, 2]) $> <$ 2 in [1, 2] $>", "[1,2,3] 2 true"),
            ("<$ library.headers.0 $> <$ first(library.functions).c_name $>", "ab.h abInit"),
            ('<% for k, v in {"a": 1, "b": 2} %><$ k $><$ v $><$ loop.index1 $>' + END, "a11b22"),
            (
                "<% for a in [5, 6] %><% for b in [7] %><$ loop.parent.index $>" + END * 2,
                "01",
            ),
            ("<% set n = 0 %><% for a in [5, 6] %><% set n = n + a %>" + END + "<$ n $>", "11"),
            ("<% set a.b = 1 %><% set a.c = 2 %><$ a $>", '{"b":1,"c":2}'),
            ('<% if [] %>a<% else if 0 %>b<% else if "" %>c<% endif %>', "c"),
        ]:
            with self.subTest(text):
                self.assertEqual(self.expand(text), result)
