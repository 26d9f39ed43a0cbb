"""Jinja, with the same language and results, but without the costs that it has for each value that it writes.

The wheel's build runs this file too, so it imports nothing of ours.
"""

import operator
from collections.abc import MutableMapping
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import jinja2
from jinja2 import compiler, nodes
from jinja2.bccache import Bucket
from jinja2.compiler import CodeGenerator, Frame
from markupsafe import Markup, escape

OWN_FOLDER = "templates/"
"""Starts the file name of each of the user's templates."""
FILTERS = ("math", "plain", "names", "counted", "spelled", "shorten", "label", "at")


class _Compiler(CodeGenerator):
    def visit_Output(self, node: nodes.Output, frame: Frame) -> None:
        for child in node.nodes:
            # Where its test fails, `{{ ", " if more }}` would make an `Undefined` only to write nothing.
            if isinstance(child, nodes.CondExpr) and child.expr2 is None:
                child.expr2 = nodes.Const("", environment=self.environment)
        if frame.buffer or frame.require_output_check or len(node.nodes) == 1:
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

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:
        """Jinja asks each function whether it wants the context, and none that a template can reach does."""
        if forward_caller or not _is_escaping(frame):
            super().visit_Call(node, frame, forward_caller=forward_caller)
            return
        self.write("environment.call(")
        self.visit(node.node, frame)
        self.signature(node, frame)
        self.write(")")

    def _output_child_pre(self, node: nodes.Expr, frame: Frame, finalize: CodeGenerator._FinalizeInfo) -> None:
        if _is_escaping(frame):
            self.write("environment.escaped(")
        else:
            super()._output_child_pre(node, frame, finalize)


def _is_escaping(frame: Frame) -> bool:
    return frame.eval_ctx.autoescape and not frame.eval_ctx.volatile


class Environment(jinja2.Environment):
    code_generator_class = _Compiler
    call: Any = operator.call

    def __init__(self, loader: jinja2.BaseLoader, compiled: jinja2.BytecodeCache) -> None:
        options: dict[str, Any] = {"autoescape": True, "trim_blocks": True, "lstrip_blocks": True, "auto_reload": False}
        super().__init__(loader=loader, bytecode_cache=compiled, cache_size=-1, **options)

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Jinja's own is a `ChainMap`, which is slow to copy for each page."""
        return {**self.globals, **(d or {})}

    @staticmethod
    def escaped(value: object) -> str:
        """Making a `Markup` costs far more than finding that there is nothing to escape."""
        if type(value) is str:
            is_plain = not ("&" in value or "<" in value or ">" in value or '"' in value or "'" in value)
            return value if is_plain else escape(value)
        if type(value) is Markup:
            return value
        return str(value) if type(value) is int else escape(value)


class Bytecode(jinja2.BytecodeCache):
    """Compiled templates in a folder. Jinja passes over one of another source, another compiler or another Python."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get_cache_key(self, name: str, filename: str | None = None) -> str:
        """The theme's are the same wherever it is installed."""
        return super().get_cache_key(name, filename if filename == OWN_FOLDER + name else None)

    def get_source_checksum(self, source: str) -> str:
        return super().get_source_checksum(_checksum_of_compiler() + source)

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(FileNotFoundError):
            bucket.bytecode_from_string((self._folder / bucket.key).read_bytes())

    def dump_bytecode(self, bucket: Bucket) -> None:
        (self._folder / bucket.key).write_bytes(bucket.bytecode_to_string())


@cache
def _checksum_of_compiler() -> str:
    return sha256(b"".join(Path(file).read_bytes() for file in (__file__, compiler.__file__))).hexdigest()


def compile_theme(templates: Path, into: Path) -> None:
    sources = {file.name: file.read_text(encoding="utf-8") for file in templates.iterdir() if file.is_file()}
    environment = Environment(jinja2.DictLoader(sources), Bytecode(into))
    environment.filters.update(dict.fromkeys(FILTERS, _not_known_yet))
    for name in sources:
        environment.get_template(name)


def _not_known_yet(*_: object) -> None:
    """Jinja applies a filter of a constant as it compiles, unless that fails."""
    raise nodes.Impossible
