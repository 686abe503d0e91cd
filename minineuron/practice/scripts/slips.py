"""Slips that show in a program's text. Its run does not prove them, so they are questions."""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise

from minineuron.practice.diagnosis import Verdict
from minineuron.practice.mistakes import NAMED
from minineuron.practice.scripts.instrument import Place
from minineuron.practice.scripts.running import Program

ONE, E_TO_THE = r"1(\.0)?", r"(\S*exp\(|\S*pow\(\S+, |\S*(\be|2\.7\d*) \*\* )"
BAD_SIGMOID = rf"{ONE} / ({ONE} \+ {E_TO_THE}.*|\({ONE} (\+ {E_TO_THE}[^-]*|- {E_TO_THE}.*)\))"
ADDS_UP = r"for .*:\s+([\w.]+) (\+=|= \1 \+) [^*\n]+\*[^*\n]+\x00[^\x00]*\b\1\b"
TOTAL = r"(\w+) (?:(?:\+=|= \1 \+) ([A-Za-z][\w.]*)|= (?:np\.)?sum\(([\w.]+)\))"
STOPS_IF = r"(?s)if (?:not )?(\w+)(?: == \w+)?:.*\b(break|return)\b"
SAME_ORDER = r"(?i)seed|state|(rng|random)\("  # what may give two shuffles the same order
ROWS = r"[xX]|[xX]_\w+|inputs|features"
LABELS = r"[yYdtT]|[yY]_\w+|labels?|targets?"
# These would have spoilt the updates.
HARMLESS_IF_RIGHT = ("sigmoid_formula", "sum_not_reset", "last_row_only")


def with_slips(verdict: Verdict, program: Program) -> Verdict:
    """Return a question in place of a verdict that proves no mistake, if there is one to ask."""
    ran = {site.place for site in program.recorder.reached}
    for file, source in program.sources.items() if verdict.verdict != "wrong" else ():
        for node in ast.walk(ast.parse(source)) if file in dict(ran) else ():
            for name, at in _slips(node):
                has_run = any((file, getattr(part, "lineno", 0)) in ran for part in ast.walk(node))
                if has_run and not (verdict.correct and name in HARMLESS_IF_RIGHT):
                    return ask(name, NAMED[name].words, program, (file, at.lineno))
    return verdict


def ask(name: str, seen: str, program: Program, place: Place) -> Verdict:
    words = f"I cannot judge it, but I see {seen} at {program.quote(place)}\nDid you mean that?"
    return Verdict("cannot judge", f"{words} If not, {NAMED[name].advice}.", name, place[1])


def _slips(node: ast.AST) -> Iterator[tuple[str, ast.stmt | ast.expr]]:
    if isinstance(node, ast.BinOp) and re.fullmatch(BAD_SIGMOID, ast.unparse(node)):
        yield "sigmoid_formula", node
    if isinstance(node, (ast.For, ast.While)):
        yield from (("stops_early", line) for line in _last_flags(node))
        yield from (("last_row_only", line) for line in _late_updates(node))
    if isinstance(node, (ast.For, ast.While, ast.ClassDef)):
        yield from (("stops_early", line) for line in _signed_totals(node))
    if not isinstance(node, (ast.For, ast.FunctionDef)):
        return
    text = ast.unparse(node)
    for line, after in pairwise(node.body):
        # A loop that only adds up products, into a total that is then used and never set.
        total = re.match(ADDS_UP, f"{ast.unparse(line)}\0{ast.unparse(after)}")
        if total and not _is_set(total[1], text):
            yield "sum_not_reset", getattr(line, "body", [line])[0]
    if isinstance(node, ast.FunctionDef):
        return
    if isinstance(node.body[-1], ast.Return) and "continue" not in text:
        yield "return_in_loop", node.body[-1]
    for line in (part for part in ast.walk(node) if isinstance(part, (ast.Expr, ast.Assign))):
        # shuffle(X), and then X beside a y that this loop never makes or shuffles.
        if rows := re.fullmatch(r"\S*shuffle\((\w+)\)", ast.unparse(line)):
            beside = re.search(rf"zip\({rows[1]}, (\w+)\)", text)
            for index in re.findall(rf"(?<!\[)\b{rows[1]}\[([^][]+)\]", text):  # not X[order[i]]
                beside = beside or re.search(rf"\b({LABELS})\[{re.escape(index)}\]", text)
            is_alike = re.search(SAME_ORDER, text) and text.count("shuffle(") > 1
            if beside and not is_alike and beside[1] != rows[1] and not _is_set(beside[1], text):
                yield "labels_not_shuffled", line
        # An order that is used just once, for the rows, in a loop that also reads labels.
        if order := re.match(r"(\w+) = \S*permutation\(", ast.unparse(line)):
            uses = re.findall(rf"(\w*\[)?\b{order[1]}\b", text)[1:]
            # By itself, a d or a t may be a size or a time.
            labels = re.findall(rf"(?<![\w.])(?![dtT]\b(?!\[))({LABELS})\b", text)
            is_for_rows = len(uses) == 1 and re.fullmatch(rf"({ROWS})\[", uses[0])
            if is_for_rows and any(not _is_set(name, text) for name in labels):
                yield "labels_not_shuffled", line


def _signed_totals(code: ast.stmt) -> Iterator[ast.stmt]:
    """Yield each line that adds up the update's own errors, to a total that is compared with 0."""
    text = ast.unparse(code)
    for line in (part for part in ast.walk(code) if isinstance(part, (ast.Assign, ast.AugAssign))):
        if added := re.fullmatch(TOTAL, ast.unparse(line)):
            total, error = added[1], added[2] or added[3]
            updates = rf"\b{error} [*@] |( [*@]|dot\(.*,) {error}\b|dot\({error}\b"
            signs = updates, rf"\b{error} = .* - ", rf"\b{total}(\(\))? [=!]= 0(\.0)?:"
            is_a_size = re.search(rf"\b{error} (= .*(abs|max|\*\*|[=!]=)|[<>])", text)
            if all(re.search(sign, text) for sign in signs) and not is_a_size:
                yield line


def _late_updates(epochs: ast.For | ast.While) -> Iterator[ast.stmt]:
    """Yield each update that comes after a loop over the rows, and uses the row it ended on."""
    for rows, after in pairwise(epochs.body):
        if isinstance(rows, ast.For) and "break" not in ast.unparse(rows):
            text = ast.unparse(after)
            names = [
                n for n in re.findall(r"\w+", ast.unparse(rows.target)) if not _is_set(n, text)
            ]
            if any(re.search(rf"[-+]= .*\* (\w+\[)?{name}\b", text) for name in names):
                yield after


def _last_flags(loop: ast.For | ast.While) -> Iterator[ast.stmt]:
    """Yield each test that ends training on a value which every row overwrites."""
    for rows, test in pairwise(loop.body):
        if isinstance(rows, ast.For) and (flag := re.match(STOPS_IF, ast.unparse(test))):
            text = ast.unparse(rows)
            trains = re.search(r"[-+]= ", text) and "break" not in text
            value = re.search(rf"\n    {flag[1]} = (?!.*\b{flag[1]}\b)(.*)", text)
            if trains and value and _is_of_one_row(value[1], rows):
                yield test


def _is_of_one_row(value: str, rows: ast.For) -> bool:
    """A comprehension may look at every row. So may a function that is not given this one."""
    row, names = (set(re.findall(r"\w+", code)) for code in (ast.unparse(rows.target), value))
    calls = set(re.findall(r"(\w+)\(", value)) - {"abs", "int"}
    return "for" not in names and bool(row & names or not calls)


def _is_set(name: str, text: str) -> bool:
    """Say whether some code gives a name a new value, other than by adding to it."""
    return bool(re.search(rf"\b{name}\b(\[\w+])?[\w, )]* (=(?!=| {name} \+)|in\b)", text))
