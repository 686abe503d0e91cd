"""An exported file in the making. Names and labels only enter it through `ascii`, as literals."""

import textwrap
from dataclasses import dataclass, field
from enum import Enum


@dataclass
class Source:
    """The three parts of the file: its constants, its helpers, and the body of `predict`."""

    constants: dict[str, object] = field(default_factory=dict)
    helpers: list[str] = field(default_factory=list)
    body: list[str] = field(default_factory=list)

    def text(self, kind: str) -> str:
        about = f'"""A trained {kind}, from minineuron. Give predict a value for each column."""'
        body = textwrap.indent("\n".join(self.body), "    ")
        constants = [f"{name} = {_literal(value)}" for name, value in self.constants.items()]
        functions = [*self.helpers, f"\ndef predict(row):\n{body}\n"]
        return "\n".join([about, "", "import math", "", *constants, "", *functions])


def _literal(value: object, indent: str = "") -> str:
    """Write a constant, with one unit to a line."""
    if isinstance(value, list) and value and isinstance(value[0], (list, tuple)):
        inner = indent + "    "
        return (
            "[\n" + "".join(f"{inner}{_literal(item, inner)},\n" for item in value) + f"{indent}]"
        )
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    # An enum would write its own name, which the file does not have.
    return ascii(value.value if isinstance(value, Enum) else value)
