"""Prints the reference of the Python package, from its signatures and docstrings."""

import inspect
import re
import typing
from types import ModuleType

import halprof


def signature(name: str, function: typing.Any) -> str:
    # Annotations are strings, which `inspect` would show in quotes.
    text = re.sub(r"(: |-> )'(.*?)'(?=[,)]| =|$)", r"\1\2", str(inspect.signature(function)))
    return f"def {name}{text}"


def describe(module: ModuleType) -> None:
    print(f"## `{module.__name__}`\n\n{inspect.getdoc(module)}\n")
    members = {name: getattr(module, name) for name in module.__all__}
    for name, member in members.items():
        if inspect.isclass(member):
            base = "" if member.__base__ is object else f"({member.__bases__[0].__name__})"
            lines = [f"class {name}{base}"]
            for key, method in vars(member).items():
                if inspect.isfunction(method) and key != "__init__":
                    lines.append(f"    {signature(key, method)}")
        elif inspect.isfunction(member):
            lines = [signature(name, form) for form in typing.get_overloads(member) or [member]]
        else:
            continue
        code = "\n".join(lines)
        print(f"### {name}\n\n```python\n{code}\n```\n\n{inspect.getdoc(member)}\n")
    for member in filter(inspect.ismodule, members.values()):
        describe(member)


describe(halprof)
