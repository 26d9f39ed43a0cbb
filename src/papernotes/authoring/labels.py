"""Where the values of a labelled line are typed."""

from collections.abc import Sequence

from papernotes.markdown.as_typed import text_span
from papernotes.reading.labelled import Labelled

_AFTER_A_LABEL = " \t:：;】"
_DASHES = "–—-"
_BEFORE_A_LABEL = " \t|/·｜;；，,"


def value_spans(line: str, said: Sequence[Labelled]) -> list[slice]:
    """One for each, or none if a label isn't typed as it reads. An empty value is where it would go."""
    spans: list[slice] = []
    stop = len(line)
    for each in reversed(said):
        start = line.find(each.label, 0, stop) if each is said[0] else _later_label(line, each.label, stop)
        after = _BEFORE_A_LABEL if spans else " \t"
        if start < 0 or not (whole := text_span(line, slice(0, stop), "", after)):
            return []
        # `Authors - Ann Roe`
        before = _AFTER_A_LABEL + ("" if each.value.text.startswith(tuple(_DASHES)) else _DASHES)
        value = text_span(line, slice(start + len(each.label), stop), before, after)
        spans.append(value or slice(whole.stop, whole.stop))
        stop = start
    return spans[::-1]


def _later_label(line: str, label: str, stop: int) -> int:
    """Its value may hold the same word, but not with a colon after it."""
    start = stop
    while (start := line.rfind(label, 0, start)) >= 0:
        rest = text_span(line, slice(start + len(label), stop), " ", "")
        if rest and line[rest].startswith((":", "：")):
            break
    return start
