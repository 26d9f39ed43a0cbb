"""Unicode noncharacters, which no text is meant to contain. They are taken out again, so they do no harm in code."""

from papernotes.common.patterns import has_sign, regex

LETTER = "\ufdd0"
SPACE = "\ufdd1"
TILDE = "\ufdd5"
_MARKERS_IN_USE = "\ufdd0\ufdd1\ufdd2\ufdd3\ufdd4\ufdd5\ufdee\ufdef"
_NONCHARACTER = regex(r"[\ufdd0-\ufdef]|&#(?:[xX]0*(?i:fd[de][0-9a-f])|0*6(?:49[7-9]\d|500[0-7]));?")


def without_forged_markers(text: str) -> str:
    may_have_one = has_sign(text, "&#") or any(map(text.__contains__, _MARKERS_IN_USE))
    return _NONCHARACTER.sub("\ufffd", text) if may_have_one else text


def without_markers(text: str) -> str:
    if has_sign(text, "%EF%B7"):
        text = text.replace("%EF%B7%91", "%20").replace("%EF%B7%90", "").replace("%EF%B7%95", "~")
    return text.replace(LETTER, "").replace(SPACE, " ").replace(TILDE, "~")
