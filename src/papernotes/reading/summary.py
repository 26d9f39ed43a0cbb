"""What a note's text is about, in brief: its language, its keywords and its opening."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from papernotes.common.text import shorten
from papernotes.markdown.tree import Node
from papernotes.markdown.writer import HEADING_START, line_of_text, text_of

_TERM = re.compile(r"[A-Za-z][A-Za-z0-9]{2,24}+(?!\w)", re.ASCII)
_STOP_WORDS = frozenset(
    """about above after again all also among and another any approach are around based because been before being
    below best better between both but can com could data different does doing done down during each either even few
    figure first for from further get given good had has have here high how however html http https into its just large
    like low made main make many may method methods might model models more most much must need new next non nor not
    note notes now off one only org other our out over own paper papers per performance propose proposed quite rather
    really result results same second section see set several should show shown shows since small some still such table
    than that the their them then there these they this those three through thus too towards two under until use used
    uses using very via was way well were what when where whether which while who why will with within without work
    would www yet you your authors author arxiv github sota baseline abs pdf tldr
    deep learning learn learned learns neural network networks training train trained dataset datasets task tasks
    system systems algorithm algorithms framework analysis study problem problems number input output image images
    feature features function value values time times step steps towards efficient novel simple improved improving
    understanding via example examples information process set sets loss layer layers test experiments""".split()
)
_COMMON_WORDS = {
    "en": {"the", "and", "with", "that", "for"},
    "de": {"und", "der", "die", "nicht", "mit"},
    "fr": {"les", "des", "une", "est", "pour"},
    "es": {"los", "las", "del", "por", "como"},
    "pt": {"uma", "com", "dos", "mais", "pelo"},
    "it": {"che", "della", "sono", "gli", "una"},
}
# Japanese and Korean also use Chinese characters, so their own scripts are looked for first.
_SCRIPTS = {
    "ja": ("\u3040-\u30ff", 0.05),
    "ko": ("\uac00-\ud7af", 0.1),
    "zh": ("\u4e00-\u9fff", 0.1),
    "uk": ("єії", 0.01),
    "ru": ("а-яё", 0.3),
}
_TRADITIONAL, _SIMPLIFIED = "這個們為學論與對於說時會來過資網習實現", "这个们为学论与对于说时会来过资网习实现"
_TLDR = re.compile(r"^#*tl;?dr\W+|^#{2,6}(?=\w)", re.IGNORECASE)
_ADDRESS = re.compile(r"https?://[!-~]+")
_ENOUGH_FOR_A_LANGUAGE = 2000
_LONGEST_CITATION = 400
_KEYWORDS = 12
EXCERPT_LENGTH = 260


def keywords_of(title: str, text: str) -> list[str]:
    counts = Counter(_TERM.findall(text))
    frequent = sorted([word for word, count in counts.items() if count > 1], key=counts.__getitem__, reverse=True)[:80]
    in_title = [word for word in _TERM.findall(title) if word.lower() not in _STOP_WORDS]
    in_text = islice((word for word in frequent if word.lower() not in _STOP_WORDS and word[-2:] != "ly"), _KEYWORDS)
    keywords: dict[str, str] = {}
    for word in [*in_title[:_KEYWORDS], *in_text]:
        # "Diverse" and "diversity" are one thing to have in common.
        keywords.setdefault(word.lower()[:5], word.lower() if word.istitle() else word)
    return list(keywords.values())


def paragraphs_in(nodes: Iterable[Node]) -> Iterator[list[Node]]:
    """Yield the children of each paragraph, and those of each item up to the list inside it."""
    for node in nodes:
        if node.kind in ("p", "li"):
            end = next((at for at, child in enumerate(node.children) if child.kind in ("ul", "ol")), len(node.children))
            yield from [node.children[:end]] if end else ()
            yield from paragraphs_in(node.children[end:])
        elif node.children:
            yield from paragraphs_in(node.children)


def excerpt(paragraphs: Iterable[list[Node]], title: str, unless_it_names: tuple[str, ...] = ()) -> str:
    for paragraph in paragraphs:
        text = _TLDR.sub("", line_of_text(paragraph))
        is_prose = len(_ADDRESS.sub("", text) if "://" in text else text) >= 25
        is_a_citation = len(title) > 20 and len(text) < _LONGEST_CITATION and title.lower() in text.lower()
        if is_prose and not is_a_citation and not any(name and name in text for name in unless_it_names):
            return shorten(text, EXCERPT_LENGTH)
    return ""


def is_blank(nodes: list[Node]) -> bool:
    """Say whether there is nothing but headings, and the labels that a template left to be filled in."""
    lines = (line for line in text_of(nodes).split("\n") if not line.startswith(HEADING_START))
    return all(map(_says_nothing, lines)) and not any(
        node.kind == "formula" or "target" in node.attributes for node in Node("root", nodes).walk()
    )


def _says_nothing(line: str) -> bool:
    return not any(map(str.isalnum, line)) or (line.rstrip().endswith((":", "：")) and len(line) < 30)


def _is_traditional(sample: str) -> bool:
    traditional = sum(map(sample.count, filter(sample.__contains__, _TRADITIONAL)))
    return traditional > 0 and traditional > sum(map(sample.count, _SIMPLIFIED))


def _has_more_than(count: float, letters: str, sample: str) -> bool:
    """Counting by blocks of 256 characters is far quicker. Only a script that shares its block needs a closer look."""
    blocks = bytes(range(ord(letters[0]) >> 8, (ord(letters[-1]) >> 8) + 1))
    in_sample = sample.encode("utf-16-be", "replace")[::2]
    if len(in_sample) - len(in_sample.translate(None, blocks)) <= count:
        return False
    return len(blocks) > 1 or len(re.findall(f"[{letters}]", sample)) > count


def language(text: str) -> str:
    sample = text[:800]
    if not sample.isascii():
        for code, (letters, share) in _SCRIPTS.items():
            if _has_more_than(share * len(sample), letters, sample):
                return "zh-Hant" if code == "zh" and _is_traditional(sample) else code
    counts = Counter(text[:_ENOUGH_FOR_A_LANGUAGE].split())
    scores = {code: sum(counts[word] for word in common) for code, common in _COMMON_WORDS.items()}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] >= 3 else "en"
