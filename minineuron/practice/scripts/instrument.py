"""Rewriting a program so that it reports its arithmetic, and does just what it did before.

`a * b` becomes `recorder.operate(7, a, b)`, where 7 is the number of that place in the source.
"""

import ast
import operator
import re
from dataclasses import dataclass
from types import CodeType
from typing import Any

Place = tuple[str, int]  # a file and a line
Twins = dict[Place, Place]
RECORDER = "_minineuron_"  # the name by which a rewritten program knows its recorder
OPERATORS = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.MatMult: "matmul", ast.Div: "truediv",
    ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge", ast.Eq: "eq", ast.NotEq: "ne",
}  # fmt: skip
ARITHMETIC = {
    "dot": "matmul", "matmul": "matmul", "inner": "matmul", "sumprod": "matmul", "multiply": "mul",
    "add": "add", "subtract": "sub", "divide": "truediv", "sum": "sum", "fsum": "sum", "mean": "",
    "einsum": "",
}  # fmt: skip
THRESHOLD = r"(?i)thresh|theta|bias|limit|\b(b|w|th|weights?)_?\d*(\[.*)?$"
SEEDS = {"seed", "Random", "RandomState", "default_rng"}
WAITS = {"sleep", "show", "pause", "ion", "waitforbuttonpress"}


@dataclass(frozen=True, eq=False)
class Site:
    """One operation in the source. `target` is what its statement assigns to, as it is written."""

    place: Place
    text: str
    op: str
    operands: tuple[str, ...]
    literal: tuple[bool, ...]
    thresholds: tuple[bool, ...]  # whether each operand may be one
    target: str
    function: Any
    accumulates: bool  # as in `w += change`, or `w = w - change`
    nested: bool  # an operand is itself a product, as in `rate * error * x`
    start: str  # the bias that its sum began with, as in `total = bias`


def instrument(source: str, file: str, sites: list[Site], twins: Twins) -> CodeType:
    """Compile a program. Add its operations to `sites`, and its repeated calls to `twins`."""
    tree = _Rewriter(source, file, sites, twins).visit(ast.parse(source, file))
    return compile(ast.fix_missing_locations(tree), file, "exec", dont_inherit=True)


def _hook(name: str, at: ast.AST, *arguments: ast.expr) -> ast.Call:
    method = ast.Attribute(ast.Name(RECORDER, ast.Load()), name, ast.Load())
    return ast.copy_location(ast.Call(method, list(arguments), []), at)


def _negated(node: ast.expr) -> ast.expr | None:
    """In exp(-w @ x - b), the net input is w @ x + b. In -y / output, the target is y."""
    match node:
        case ast.UnaryOp(ast.USub(), positive):
            return positive
        case ast.BinOp(left, ast.MatMult() | ast.Div() | ast.Sub() as op) if x := _negated(left):
            op_now = ast.Add() if isinstance(op, ast.Sub) else op
            return ast.copy_location(ast.BinOp(x, op_now, node.right), node)
    return None


class _Rewriter(ast.NodeTransformer):
    def __init__(self, source: str, file: str, sites: list[Site], twins: Twins) -> None:
        self.file, self.sites, self.twins, self.shapes = file, sites, twins, dict[str, Place]()
        self.targets: list[str] = []
        self.starts: dict[str, str] = {}
        self.learned = re.findall(r"([\w.]+) *(?:[-+]=|= *\1 *[-+])", source)
        self.zones = re.findall(r"[<>]=? *-([\w.]+)", source)  # as in z < -theta

    def site(self, node: Any, op: str, operands: list[ast.expr], prefix: str = "") -> ast.expr:
        texts = tuple(map(ast.unparse, operands))
        literal = tuple(bool(re.fullmatch(r"-?[\d.]+(e-?\d+)?", text)) for text in texts)
        accumulates = op in ("add", "sub") and texts[0] in self.targets
        target = texts[0] if accumulates else ", ".join(self.targets)
        nested = any(isinstance(getattr(part, "op", None), ast.Mult) for part in operands)
        where, text = (self.file, node.lineno), ast.unparse(node)
        function = getattr(operator, prefix + op, None)
        limits = tuple(map(self.may_be_threshold, texts))
        form = accumulates, nested, self.starts.get(target, "")
        self.sites.append(Site(where, text, op, texts, literal, limits, target, function, *form))
        return ast.Constant(len(self.sites) - 1)

    def may_be_threshold(self, name: str) -> bool:
        """A threshold is named as one, or is learned. The edge of a dead zone is not one."""
        is_like_one = bool(re.search(THRESHOLD, name)) or name in self.learned
        return is_like_one and name.lstrip("-") not in self.zones

    def visit(self, node: Any) -> Any:
        if isinstance(node, ast.stmt):
            target = getattr(node, "targets", [getattr(node, "target", None)])[0]
            self.targets = [ast.unparse(part) for part in getattr(target, "elts", [target]) if part]
        if isinstance(node, ast.Assign) and self.targets:
            value = ast.unparse(node.value)
            is_bias = re.fullmatch(r"[\w.\[\]-]+", value) and re.search(THRESHOLD, value)
            if self.targets[0] not in map(ast.unparse, ast.iter_child_nodes(node.value)):
                self.starts[self.targets[0]] = value if is_bias else ""
        rewritten = super().visit(node)
        # Every loop counts its passes, and no `except` or `finally` outlives the order to stop.
        tick = _hook("tick", node)
        if isinstance(node, (ast.For, ast.While, ast.ExceptHandler)):
            node.body.insert(0, ast.Expr(tick))
        elif isinstance(node, ast.Try) and node.finalbody:
            node.finalbody.insert(0, ast.Expr(tick))
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, tick)
        if isinstance(node, ast.For):
            return [ast.Expr(_hook("enter_loop", node)), node]
        if isinstance(node, (ast.Import, ast.ImportFrom)) and "__future__" not in ast.dump(node):
            return [node, ast.Expr(_hook("imported", node))]
        return rewritten

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        if getattr(node.value, "attr", "") in ("c_", "r_"):  # NumPy's way of joining arrays
            return self.generic_visit(node)
        node.value = self.visit(node.value)  # the arithmetic of an index is of no interest
        return node

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        if isinstance(node.value, ast.Call) and ast.unparse(node.value.func) == "input":
            return ast.copy_location(ast.Pass(), node)  # "Press Enter to go on"
        # `train(0, 1, 1)` and then `train(1, 1, 0)` are a loop that has been written out.
        place, shape = (self.file, node.lineno), re.sub(r"-?\b[\d.]+", "", ast.unparse(node))
        self.twins[place] = self.shapes.setdefault(shape, place)
        return self.generic_visit(node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if positive := _negated(node):
            return ast.copy_location(ast.UnaryOp(ast.USub(), self.visit(positive)), node)
        return self.operation(node, node.op, node.left, node.right)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        op = node.ops[0] if len(node.ops) == 1 else None
        return self.operation(node, op, node.left, node.comparators[0])

    def operation(self, node: ast.expr, op: Any, left: ast.expr, right: ast.expr) -> ast.AST:
        if type(op) not in OPERATORS:
            return self.generic_visit(node)
        site = self.site(node, OPERATORS[type(op)], [left, right])
        return _hook("operate", node, site, self.visit(left), self.visit(right))

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        if type(node.op) not in OPERATORS:
            return self.generic_visit(node)
        target = node.target
        site = self.site(node, OPERATORS[type(node.op)], [target, node.value], prefix="i")
        steps: list[ast.stmt] = []
        for field in ("value", "slice"):  # in `f()[g()] += 1`, each is called only once
            if hasattr(target, field):
                held = ast.Name(RECORDER + field, ast.Store())
                steps.append(ast.Assign([held], getattr(target, field)))
                setattr(target, field, ast.Name(held.id, ast.Load()))
        old = type(target)(**{**dict(ast.iter_fields(target)), "ctx": ast.Load()})
        value = _hook("operate", node, site, old, self.visit(node.value))
        return [ast.copy_location(step, node) for step in [*steps, ast.Assign([target], value)]]

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = getattr(node.func, "attr", getattr(node.func, "id", ""))
        if name in SEEDS and re.search(r"\b(time|now|urandom)", ast.unparse(node)):
            node.args = []  # a seed from the clock is no seed
        if name == "map" and node.args and ast.unparse(node.args[0]) in ("mul", "operator.mul"):
            site = self.site(node, "mul", [ast.Name("a"), ast.Name("b")])
            node.args[0] = _hook("stand_in", node, site, node.args[0])
        if name not in {*ARITHMETIC, *SEEDS, *WAITS, "type"}:
            return self.generic_visit(node)
        site = self.site(node, name, [getattr(node.func, "value", node.func), *node.args][-2:])
        self.generic_visit(node)
        node.func = _hook("stand_in", node, site, node.func)
        return node
