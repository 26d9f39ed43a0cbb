"""Jinja, with the same language and results, but without the costs that it has for each value that it writes."""

from collections.abc import MutableMapping
from typing import Any

import jinja2
from jinja2 import nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.visitor import NodeTransformer
from markupsafe import Markup, escape


class _Compiler(CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(_Simplifier(self.environment).visit(node), frame)

    def visit_Output(self, node: nodes.Output, frame: Frame) -> None:
        if frame.buffer or frame.require_output_check or all(isinstance(each, nodes.Literal) for each in node.nodes):
            super().visit_Output(node, frame)
            return
        # Each piece that is yielded passes through every block and template around it.
        buffered = frame.copy()
        self.buffer(buffered)
        super().visit_Output(node, buffered)
        self.writeline(f"yield concat({buffered.buffer})")

    def visit_Getattr(self, node: nodes.Getattr, frame: Frame) -> None:
        self.write("(found if (found := getattr(owner := ")
        self.visit(node.node, frame)
        self.write(f", {node.attr!r}, missing)) is not missing else environment.getattr(owner, {node.attr!r}))")

    def _output_child_pre(self, node: nodes.Expr, frame: Frame, finalize: CodeGenerator._FinalizeInfo) -> None:
        if frame.eval_ctx.autoescape and not frame.eval_ctx.volatile:
            self.write("environment.escaped(")
        else:
            super()._output_child_pre(node, frame, finalize)


class _Simplifier(NodeTransformer):
    def __init__(self, environment: jinja2.Environment) -> None:
        self._environment = environment

    def visit_Call(self, node: nodes.Call) -> nodes.Node:
        """`tr("Search")` is the same on every page."""
        match node:
            case nodes.Call(node=nodes.Name(name="tr"), args=[nodes.Const(value=str(phrase))], kwargs=[]):
                if not node.dyn_kwargs:
                    tr: Any = self._environment.globals["tr"]
                    return nodes.Const(tr(phrase), environment=self._environment)
        return self.generic_visit(node)

    def visit_Output(self, node: nodes.Output) -> nodes.Node:
        """Where its test fails, `{{ ", " if more }}` would make an `Undefined` only to write nothing."""
        for child in node.nodes:
            if isinstance(child, nodes.CondExpr) and child.expr2 is None:
                child.expr2 = nodes.Const("", environment=self._environment)
        return self.generic_visit(node)


class Environment(jinja2.Environment):
    code_generator_class = _Compiler

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Jinja's own is a `ChainMap`, which is slow to copy for each page."""
        return {**self.globals, **(d or {})}

    @staticmethod
    def escaped(value: object) -> str:
        """Making a `Markup` costs far more than finding that there is nothing to escape."""
        if type(value) is Markup:
            return value
        if type(value) is int:
            return str(value)
        if type(value) is not str or "&" in value or "<" in value or ">" in value or '"' in value or "'" in value:
            return escape(value)
        return value
