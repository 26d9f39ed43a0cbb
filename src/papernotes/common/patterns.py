"""Regular expressions that are compiled when first used. A small or a warm build uses few of our hundreds."""

import re
from typing import AnyStr, cast


class _Lazy:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> object:
        # Once it is set, a method costs no more than the compiled pattern's own.
        value = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, value)
        return value


def regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Call its methods: the functions of `re` don't take it for a pattern."""
    return cast("re.Pattern[AnyStr]", _Lazy(pattern, flags))


def has_sign(text: str, sign: str) -> bool:
    """For a sign that starts with a rare character: one character is found ten times as fast as two."""
    return sign[0] in text and sign in text
