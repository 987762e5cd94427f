"""Turns an IR into questions that a compiler, which never saw libclang's answers, can settle."""

import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

PREAMBLE = """#include <cstddef>
template <class, class> constexpr bool same = false;
template <class T> constexpr bool same<T, T> = true;
template <class T> using id = T;
template <class T> T value_of(T);
// Nobody can write the type of a nameless enum, so the IR gives its underlying type.
template <class T, class, bool = __is_enum(T)> constexpr bool has_base = false;
template <class T, class U> constexpr bool has_base<T, U, true> = same<__underlying_type(T), U>;
"""


def run(*command):
    done = subprocess.run([str(part) for part in command], capture_output=True, text=True)
    if done.returncode != 0:
        raise AssertionError(f"{command[0]} failed:\n{done.stderr[:4000]}")
    return done.stdout


def signature(function):
    parameters = [parameter["type"] for parameter in function["parameters"]]
    parameters += ["..."] * function.get("variadic", False)
    return f"id<{function['returns']}>({', '.join(parameters)})"


def field_claims(record, fields, path="", base=0):
    for field in fields:
        name, offset = path + field["name"], base + field["offset"]
        if "bit_width" in field:
            if field["name"]:
                yield f"same<decltype((({record}*)0)->{name}), {field['type']}>"
            continue
        if field["name"]:
            yield f"offsetof({record}, {name}) == {offset}"
            if "size" in field:
                yield f"sizeof((({record}*)0)->{name}) == {field['size']}"
        if re.match(r"(struct|union)\b", field["type"]):
            inner = name + "[0]" * field["type"].count("[") + "." if field["name"] else path
            yield from field_claims(record, field.get("fields", []), inner, offset)
        else:
            yield f"same<decltype((({record}*)0)->{name}), {field['type']}>"


def constant_claims(constant):
    name, kind, value = constant["name"], constant["type"], constant["value"]
    yield f"same<decltype(value_of({name})), {kind}> || has_base<decltype({name}), {kind}>"
    if kind == "const char *":
        yield f"__builtin_strcmp({name}, {json.dumps(value)}) == 0"
    elif "." in value or "e" in value:
        yield f"({name}) == ({kind}){value}"


def integer_tests(library):
    """A cast pointer is no constant expression, but compilers drop a call that cannot happen."""
    for constant in library["constants"]:
        name, value = constant["name"], constant["value"]
        if constant["type"] != "const char *" and re.fullmatch(r"-?\d+", value):
            yield f'extern "C" void refuted_{name}();'
            test = f"(unsigned long long)({name}) != {value}ULL"
            yield f"void test_{library['library']}_{name}() {{ if ({test}) refuted_{name}(); }}"


def claims(library):
    for function in library["functions"]:
        yield f"sizeof(static_cast<id<{signature(function)}>*>(&{function['name']})) > 0"
    for enum in library["enums"]:
        name = enum["name"]
        yield f"same<__underlying_type({name}), {enum['underlying']}>"
        yield f"same<{name}, {'enum ' + enum['tag'] if 'tag' in enum else name}>"
        for item in enum["enumerators"]:
            yield f"same<decltype({item['name']}), {name}> && {item['name']} == {item['value']}LL"
    for record in library["records"]:
        name, keyword = record["name"], "union" if record.get("union") else "struct"
        yield f"same<{name}, {keyword + ' ' + record['tag'] if 'tag' in record else name}>"
        if not record.get("opaque"):
            yield f"sizeof({name}) == {record['size']} && alignof({name}) == {record['align']}"
            yield from field_claims(name, record["fields"])
    for alias in library["typedefs"]:
        yield f"same<{alias['name']}, {alias['type']}>"
    for constant in library["constants"]:
        yield from constant_claims(constant)


class Witness:
    """The compiler, with the given headers included."""

    def __init__(self, folder, headers):
        self.flags = ["-w", f"-I{folder}"]
        self.includes = "".join(f"#include <{header}>\n" for header in headers)

    def imports(self, libraries, *flags, check=False):
        """Maps each function's name to the symbol that a program which uses it would import.

        With `check`, the same compilation must also confirm every claim of the libraries.
        """
        lines = [self.includes, PREAMBLE]
        for library in libraries:
            if check:
                lines += [f"static_assert({claim});" for claim in claims(library)]
                lines += integer_tests(library)
            for function in library["functions"]:
                name = function["name"]
                lines.append(f"id<{signature(function)}>* use_{name} = &{name};")
        with tempfile.TemporaryDirectory() as scratch:
            source, product = Path(scratch, "witness.cpp"), Path(scratch, "witness.o")
            source.write_text("\n".join(lines))
            sections = ["-ffunction-sections", "-fdata-sections", "-fno-pic"]
            compiler = [os.environ["CXX"], "-std=c++17", *self.flags, *flags, *sections]
            run(*compiler, "-c", source, "-o", product)
            undefined = set(run("nm", "-u", "--format=just-symbols", product).split())
            if refuted := [name for name in undefined if name.startswith("refuted_")]:
                raise AssertionError(refuted)
            return follow(run("readelf", "-rW", product), undefined)

    def declared(self):
        """Maps each external function that a C program sees to its header; GCC only."""
        with tempfile.TemporaryDirectory() as scratch:
            source, listing = Path(scratch, "witness.c"), Path(scratch, "listing")
            source.write_text(self.includes)
            run("gcc", "-std=c11", *self.flags, "-fsyntax-only", "-aux-info", listing, source)
            found = re.findall(r"/\* (\S+):\d+:NC \*/ extern [^(]*?(\w+) \(", listing.read_text())
        return {name: Path(header) for header, name in found}


def follow(relocations, undefined):
    """Reads what each `use_` variable refers to, through an inline function if there is one."""
    targets = {}
    for block in relocations.split("Relocation section '.rela")[1:]:
        names = re.findall(r"^[0-9a-f]{8,} .* (\S+) [+-] ", block, re.MULTILINE)
        targets[block[: block.index("'")]] = names

    def symbols(section):
        for name in targets.get(section, []):
            yield from [name] if name in undefined else symbols(name)

    return {
        section.split(".use_", 1)[1]: " ".join(symbols(section))
        for section in targets
        if ".use_" in section
    }
