"""What speaks for a file being a note on a paper or a page, before its neighbours are asked."""

import re
from functools import cache

from papernotes.common.text import slug
from papernotes.facts.links import is_scholarly
from papernotes.facts.titles import reads_as_a_title
from papernotes.reading.model import Note

BY_ITS_NAME, LIKE_A_PAGE = "its name is a page's", "its name is like a page's"

_NAMES_OF_PAGES = frozenset(
    "about about-me todo to-do changelog glossary faq contact cv resume links resources tags archive archives"
    " team members news categories authors people contents home roadmap schedule syllabus guide guidelines rules 关于"
    " overview introduction organization toread to-read books datasets terminology"
    " cover welcome-to-jekyll hello-world modelo plantilla modele vorlage".split()
)
_FOLDERS_OF_PAGES = re.compile(
    r"(?:\d+-)?(?:concepts?|entities|people|persons|authors|journal|daily(?:-notes)?|diary|glossary|terms|mocs?|blogs?"
    r"|概念|人物|日记|课程.*)|(?:(?:[^-]+-){0,2}(?:courses?|lectures?|tutorials?|talks|podcasts?|books?|textbooks?)|talk)(?:-?notes)?"
)
_FOLDERS_OF_PAPERS = re.compile(r"paper|literature|论文|文献|論文|논문")
_OF_A_COURSE_OR_A_TEMPLATE = re.compile(
    r"^(?:chapter|chap|ch|lecture|lec|lesson|homework|hw)-?\d+(?![a-z]{2})|^第.{1,3}[章讲课]|テンプレート|템플릿"
)
_LIKE_A_PAGE = re.compile(
    r"(?:notes|cheat-?sheet|tips|commands|setup|usage|tutorial|guide|basics|list|ideas|questions)$|^papers"
)
_OF_MANY_PAPERS = re.compile(r"\b(?:papers|summaries|list|readings?|to read|awesome)\b", re.IGNORECASE)
_STARTS_WITH_A_YEAR = re.compile(r"\[?\d{4}\D")
_KINDS_OF_LIST = ("page", "home", "index", "moc", "topic")


def sign_of_a_paper(note: Note) -> str:
    own, named = note.facts, note.file_facts
    if own.arxiv or own.doi or named.arxiv:
        return "gives an arXiv id or a DOI"
    if own.venue or (named.venue and note.kind != "index"):
        return "gives a venue"
    urls = (own.link, *(each.url for each in own.links))
    signs = {
        "gives authors": len(own.authors) > 1 or own.et_al or (own.authors and own.year) or named.authors,
        "links to a paper": any(is_scholarly(url) or url.lower().endswith(".pdf") for url in urls),
        "has a year in its name": _is_named_by_year(note),
        "has a paper's id or BibTeX": own.id or named.id or own.bibtex or own.citekey or named.citekey,
        f"says '{note.evidence.calls_itself_paper}'": note.evidence.calls_itself_paper,
    }
    return next((sign for sign, is_there in signs.items() if is_there), "")


def _is_named_by_year(note: Note) -> bool:
    """Tell whether a file has a name like `2019 Fast Kites` or `[2019 ICCV] Fast Kites`."""
    return bool(note.file_facts.year and _STARTS_WITH_A_YEAR.match(note.path.rpartition("/")[2]))


def sign_of_a_page(note: Note) -> str:
    if (said := note.evidence.calls_itself_page) and not (note.evidence.is_list and said.endswith(_KINDS_OF_LIST)):
        return f"it says '{said}'"
    name = slug(note.file_facts.title).lstrip("0123456789-")
    is_named_so = name in _NAMES_OF_PAGES or note.path == "404.md"
    if (is_named_so and not note.evidence.is_list) or _OF_A_COURSE_OR_A_TEMPLATE.search(name):
        return BY_ITS_NAME
    if _LIKE_A_PAGE.search(name) and not (is_titled(note) or note.evidence.is_list):
        return LIKE_A_PAGE
    folders = note.path.split("/")[:-1]
    return "its folder is named for pages" if any(map(_is_named_for_pages, folders)) else ""


def is_in_a_folder_for_papers(note: Note) -> bool:
    return bool(_FOLDERS_OF_PAPERS.search(note.path.rpartition("/")[0].lower()))


@cache
def _is_named_for_pages(folder: str) -> bool:
    return bool(_FOLDERS_OF_PAGES.fullmatch(slug(folder)))


def is_titled(note: Note) -> bool:
    return reads_as_a_title(note.title) or reads_as_a_title(note.file_facts.title)


def names_many_papers(note: Note) -> bool:
    return bool(_OF_MANY_PAPERS.search(f"{note.facts.title} {note.file_facts.title}"))
