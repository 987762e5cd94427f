"""Prints what the generated module believes of cuda.h, as C++ that only compiles if it is so."""

import ctypes

import cubind_driver as cu

print("""#include <cuda.h>
#include <cstddef>
#include <type_traits>
template <class T>
constexpr int code = int{sizeof(T)} * (std::is_floating_point_v<T> ? -1 : 1);
template <class Result, class... Parameters, class... Codes>
constexpr bool same_sizes(Result (*)(Parameters...), Codes... codes) {
  return ((code<Parameters> == codes) && ...);
}""")


def claim_members(name, record, path="", start=0):
    for member, kind, *bits in record._fields_:
        offset = start + getattr(record, member).offset
        is_ours = member.startswith(("_gap", "_tail", "_unnamed"))
        if not is_ours and not bits:
            print(f"static_assert(offsetof({name}, {path}{member}) == {offset});")
            print(f"static_assert(sizeof({name}{{}}.{path}{member}) == {ctypes.sizeof(kind)});")
        if kind.__name__ == "inner":
            claim_members(name, kind, path if is_ours else f"{path}{member}.", offset)


for name, value in vars(cu).items():
    if isinstance(value, type) and issubclass(value, (ctypes.Structure, ctypes.Union)):
        print(f"static_assert(sizeof({name}) == {ctypes.sizeof(value)});")
        claim_members(name, value)
    elif hasattr(value, "types"):
        floats = (ctypes.c_float, ctypes.c_double)
        codes = [ctypes.sizeof(one) * (-1 if one in floats else 1) for one in value.types()[1:]]
        print(f"static_assert(same_sizes({', '.join([value.__name__, *map(str, codes)])}));")
