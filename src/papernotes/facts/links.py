"""What a link says of a paper, by its label and its address."""

import re

from papernotes.common.identifiers import find_arxiv, find_doi, is_web_address
from papernotes.common.text import fold
from papernotes.facts.claims import Claim, Strength, claim
from papernotes.facts.vocabulary import CODE_WORDS, OTHER_LINK_WORDS, PAPER_WORDS

_SCHOLARLY_ADDRESS = re.compile(
    r"arxiv\.org|doi\.org|openreview\.net|aclanthology\.org|aclweb\.org|thecvf\.com|cv-foundation\.org|ecva\.net"
    r"|nips\.cc|neurips\.cc|mlr\.press|jmlr\.org|ieeexplore|dl\.acm\.org|link\.springer|sciencedirect|nature\.com"
    r"|science\.org|sciencemag|aaai\.org|ijcai\.org|semanticscholar|researchgate|biorxiv|medrxiv|ncbi\.nlm|wiley\.com"
    r"|usenix\.org|eprint\.iacr|ssrn\.com|pnas\.org|plos\.org|jstor\.org|distill\.pub/\d|alphaxiv"
    r"|\bhal\.(?:inria|science|archives)|osti\.gov|citeseerx|escholarship\.org|chemrxiv|psyarxiv|nber\.org/papers"
    r"|\bcell\.com|tandfonline|journals\.(?:sagepub|aps)|academic\.oup|iopscience|mdpi\.com|frontiersin|elifesciences"
    r"|pubs\.(?:acs|rsc)\.org|cambridge\.org/core|direct\.mit\.edu|vldb\.org|research\.google(?:\.com)?/pubs/.|microsoft\.com/[\w-]+/research/publication"
)
_OF_NO_PAPER = re.compile(r"\w+://[^/]+(?:/?$|/(?:search|list)\b)")
_PDF = re.compile(r"\.pdf(?:$|[?#])", re.IGNORECASE)
_HOST_OF_NOTES = re.compile(
    r"https?://(?:[\w-]+\.)*(?:notion\.(?:site|so)|hackmd\.io|docs\.google\.com|gist\.github\.com|publish\.obsidian\.md"
    r"|medium\.com|substack\.com|velog\.io|tistory\.com|zhuanlan\.zhihu\.com|yuque\.com|feishu\.cn|qiita\.com"
    r"|scrapbox\.io|github\.com/[^/]+/[^/]+/(?:issues|discussions|wiki))/."
    r"|https?://[\w-]+\.github\.io/(?:[^?#]*[/_-])?(?:summar|notes?\b|review)",
    re.IGNORECASE,
)
_CODE_ADDRESS = re.compile(r"://(?:www\.)?(?:github\.com|gitlab\.com|bitbucket\.org)/")
_ADDRESS_AS_LABEL = re.compile(r".*://|[\w-]+(?:\.[\w-]+)+/")


def is_published(url: str) -> bool:
    """Tell whether an address is that of a paper at a publisher or an archive."""
    return is_web_address(url) and bool(_SCHOLARLY_ADDRESS.search(url.lower())) and not _OF_NO_PAPER.match(url)


def is_scholarly(url: str) -> bool:
    """Tell whether an address may be a paper's. Any PDF may, though slides are PDFs too."""
    return is_published(url) or (is_web_address(url) and bool(_PDF.search(url)))


def is_where_notes_are_kept(url: str) -> bool:
    return bool(_HOST_OF_NOTES.match(url))


def address_claims(url: str, strength: Strength = Strength.STATED, *, if_chosen: bool = False) -> list[Claim]:
    """Claim a paper's own address and the id in it. With `if_chosen`, the id counts only if the address does."""
    if not _leads_somewhere(url):
        return []
    field, identifier = ("arxiv", arxiv) if (arxiv := find_arxiv(url)) else ("doi", find_doi(url))
    given = ("link", url) if if_chosen else None
    return [Claim("link", url, strength), *([Claim(field, identifier, Strength.DERIVED, given)] if identifier else [])]


def title_link_claims(url: str) -> list[Claim]:
    """A title leads to the paper: on the web, by its DOI, or as a file beside the notes."""
    if is_web_address(url):
        return address_claims(url)
    if url.startswith("10.") and (doi := find_doi(url)):
        return claim("doi", doi)
    is_file = url and not url.startswith("#")
    return claim("links", ("PDF" if url.lower().endswith(".pdf") else "Link", url)) if is_file else []


def button_claims(label: str, url: str) -> list[Claim]:
    """Claim a link on the web, and take it for the paper's own address if its label or its host says so."""
    if not _leads_somewhere(url):
        return []
    if not label or _ADDRESS_AS_LABEL.match(label):
        label = "Paper" if is_scholarly(url) else "Code" if _CODE_ADDRESS.search(url.lower()) else url.split("/")[2]
    key, button = fold(label), claim("links", (label, url))
    if PAPER_WORDS.fullmatch(key):
        return address_claims(url, Strength.DERIVED) + button
    is_aside = CODE_WORDS.fullmatch(key) or (OTHER_LINK_WORDS.fullmatch(key) and key not in ("article", "here"))
    return (
        button if is_aside or not is_scholarly(url) else address_claims(url, Strength.DERIVED, if_chosen=True) + button
    )


def _leads_somewhere(url: str) -> bool:
    return is_web_address(url) and not url.rstrip("/").endswith(("arxiv.org/abs", "arxiv.org/pdf"))
