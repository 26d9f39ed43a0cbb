"""What one file shows of its own role and state. The catalogue weighs that with the rest of the collection."""

from papernotes.facts.model import Facts
from papernotes.facts.titles import reads_as_a_title
from papernotes.facts.vocabulary import BEING_READ, UNREAD, label_key
from papernotes.markdown.front_matter import FrontMatter
from papernotes.markdown.liquid import loops_over_the_site
from papernotes.reading.header.header import Header
from papernotes.reading.header.lines import FirstLines
from papernotes.reading.header.title import likely_title
from papernotes.reading.keys import ROLES
from papernotes.reading.model import RoleEvidence

_WORDS_FOR_A_PAPER = frozenset(
    "paper|papers|paper note|paper notes|paper review|literature|literature note|journalarticle|conferencepaper"
    "|preprint|zotero|论文|论文笔记|論文|논문".split("|")
)
_WORDS_FOR_A_PAGE = frozenset(
    "page|home|concept|concepts|entity|person|people|author|moc|index|daily|daily note|diary|log|meeting"
    "|synthesis|topic|project|course|lecture|tutorial|概念|人物|日记|课程".split("|")
)
_KEYS_OF_A_KIND = ("type", "layout", "kind", "itemtype", "item type", "category", "categories")
_KEYS_OF_A_STATE = ("status", "state", "read status", "reading status", "progress", "阅读状态", "状态")
_KEYS = {*_KEYS_OF_A_KIND, *_KEYS_OF_A_STATE, "read", "tag"}
_YES, _NO = ("true", "yes"), ("false", "no")


def read_role_evidence(front: FrontMatter, top: FirstLines, header: Header, facts: Facts) -> RoleEvidence:
    keyed = [(key, text) for key, value in front.values.items() if label_key(key) in _KEYS for text in _texts(value)]
    labelled = (each.said for each in header.statements if label_key(each.said.label) in _KEYS)
    said = [(label_key(key), label_key(text)) for key, text in [*keyed, *((s.label, s.value.plain) for s in labelled)]]
    tags = [("tag", tag.lower().replace("-", " ").replace("_", " ")) for tag in facts.tags]
    kinds = [(key, value) for key, value in said if key in _KEYS_OF_A_KIND]
    of_a_paper = (f"{key}: {value}" for key, value in kinds + tags if value in _WORDS_FOR_A_PAPER)
    roles = (value for key, value in kinds if key == "type" and value in ROLES)
    has_peers = header.has_peers(top)
    has_a_title = bool(facts.title) and not has_peers
    likely = "" if reads_as_a_title(facts.title) else likely_title(top, has_a_title=has_a_title)
    return RoleEvidence(
        declared=next(roles, ""),
        calls_itself_paper=next(of_a_paper, ""),
        calls_itself_page=next((f"{key}: {value}" for key, value in kinds if value in _WORDS_FOR_A_PAGE), ""),
        title_has_peers=has_peers,
        likely_title=likely,
        says_read=_says_read(said + tags),
        says_being_read=_says_being_read(said),
        loops_over_the_site=loops_over_the_site(top.document.source),
    )


def _texts(value: object) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [each for each in items if isinstance(each, str) and len(each) < 40]


def _says_being_read(said: list[tuple[str, str]]) -> bool:
    return any(key in _KEYS_OF_A_STATE and value in BEING_READ for key, value in said)


def _says_read(said: list[tuple[str, str]]) -> bool | None:
    if _says_being_read(said):
        return False
    for key, value in said:
        if key == "read" and value in (*_YES, *_NO):
            return value in _YES
        if key in (*_KEYS_OF_A_STATE, "tag") and value in UNREAD:
            return False
    return None
