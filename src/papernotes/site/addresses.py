"""Makes every address of the site, and sees that no two files get the same one on any disk."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import quote

import xxhash

from papernotes.catalogue.catalogue import Catalogue
from papernotes.catalogue.model import Category
from papernotes.common.paths import DEVICE_ON_WINDOWS, NOTEBOOK_FILE, PAGE_FILE, Address
from papernotes.common.text import slug

HOME = Address("index.html")
NOT_FOUND = Address("404.html")
SEARCH = Address("search.html")
CATALOGUE = Address("papers.json")
BIBLIOGRAPHY = Address("papers.bib")
FEED = Address("feed.xml")
SITEMAP = Address("sitemap.xml")
STATIC = "static/"
DATA = "static/data/"
"""What the scripts load. Nothing else is put below it."""

_OVERVIEWS = ("authors.html", "tags.html", "venues.html", "years.html", "papers.html", "timeline.html")
_PLAIN_WORDS = re.compile(r"[\w .-]*")
_NOT_IN_AN_ALIAS = re.compile(
    rf"[\x00-\x1f\\:*?\"<>|]|(?:^|/)\.|//|[. ]/|(?:^|/)(?i:{DEVICE_ON_WINDOWS.pattern})(?:[./]|$)"
)
_LONGEST_SLUG_BYTES = 90
_LONGEST_NAME_BYTES = 240


@lru_cache(maxsize=1 << 16)
def url(address: str) -> str:
    """Write an address as a URL from the site's root."""
    return quote(address)


def search_url(words: str) -> str:
    return f"{SEARCH}?q={words.replace(' ', '+') if _PLAIN_WORDS.fullmatch(words) else quote(words, safe='')}"


def root_from(address: str) -> str:
    return "../" * address.count("/")


def relative_url(target: str, page: str) -> str:
    return url(seen_from(target, page))


def seen_from(target: str, page: str) -> str:
    """Give the shortest way from a page to a target. Either both are percent-encoded, or neither is."""
    folder = page[: page.rfind("/") + 1]
    climb = ""
    while not target.startswith(folder):
        folder = folder[: folder.rfind("/", 0, -1) + 1]
        climb += "../"
    return climb + target[len(folder) :]


class Addresses:
    """Addresses go to whoever asks first: the fixed pages, then notes, then pages that we make up."""

    def __init__(self, catalogue: Catalogue, static_files: Iterable[str]) -> None:
        self._files: set[str] = set()
        self._folders = {DATA[:-1]}
        self._made: dict[tuple[str, object], Address] = {}
        for fixed in (HOME, NOT_FOUND, SEARCH, CATALOGUE, BIBLIOGRAPHY, FEED, SITEMAP):
            self._claim(fixed, "")
        self._files.update(_key(STATIC + name) for name in static_files)
        self._folders.add(STATIC[:-1])
        self.pages: dict[str, Address] = {}
        for folder, path in catalogue.files.folder_indexes.items():
            self.pages[path] = self._claim(f"{folder}/{HOME}", path) if folder else HOME
        # `kites.md` keeps its address beside `kites.ipynb`.
        for path in sorted(catalogue.notes, key=lambda path: bool(NOTEBOOK_FILE.search(path))):
            if path not in self.pages:
                address = PAGE_FILE.sub(".html", path)
                if address in _OVERVIEWS and catalogue.notes[path].evidence.loops_over_the_site:
                    self.made(address)  # It is another generator's template for the page that we make.
                self.pages[path] = self._claim(address, path)

    def has(self, address: str) -> bool:
        """Tell whether an address is a fixed page's, or one made so far."""
        return address in (HOME, SEARCH, CATALOGUE, BIBLIOGRAPHY) or address in self._made.values()

    def alias(self, written: str) -> Address | None:
        """Claim the address of a `permalink`, or return None if it is taken or is not inside the site."""
        address = alias_address(written)
        return self._claim(address, "") if address and self._is_free(address) else None

    def file(self, path: str, *, as_text: bool) -> Address:
        # GitHub Pages drops dot-folders.
        public = "/".join(part.lstrip(".") or "_" for part in path.split("/"))
        return self.made(public + ".txt" if as_text else public, path)

    def copy(self, name: str) -> Address:
        return self.made(f"{STATIC}figures/{name}")

    def folder(self, path: str) -> Address:
        return self.made(f"{path}/{HOME}", path) if path else HOME

    def category(self, category: Category) -> Address:
        if (known := self._made.get(("category", category))) is None:
            preferred = "/".join(["category", *(_file_name(each.name) for each in category.lineage())]) + ".html"
            known = self._made["category", category] = self._claim(preferred, category.code + category.name)
        return known

    def term(self, kind: str, name: str, identity: str = "") -> Address:
        """Return the address of the page of one tag, venue, year, author or folder."""
        return self.made(f"{kind}/{_file_name(name)}.html", identity or slug(name))

    def beside(self, page: Address, ending: str) -> Address:
        """Return the address of a file that goes with a page, such as its `.2.html` or its `.bib`."""
        return self.made(page.removesuffix(".html") + ending, page)

    def numbered(self, first: Address, number: int) -> Address:
        return first if number == 1 else self.beside(first, f".{number}.html")

    def page_urls(self, first: Address, number: int, count: int) -> list[tuple[int, str]]:
        """List the pages that a pager shows, which are the first, the last and those near this one."""
        near = {1, count, *range(max(number - 2, 1), min(number + 2, count) + 1)} if count > 1 else ()
        return [(each, url(self.numbered(first, each))) for each in sorted(near)]

    @property
    def table(self) -> Address:
        return self.made("papers.html")

    def made(self, preferred: str, identity: str = "") -> Address:
        if (known := self._made.get((preferred, identity))) is None:
            known = self._made[preferred, identity] = self._claim(preferred, identity)
        return known

    def _claim(self, preferred: str, identity: str) -> Address:
        address = preferred
        while not self._is_free(address):
            identity += "+"
            address = self._varied(preferred, identity)
        key = _key(address)
        self._files.add(key)
        while (key := key.rpartition("/")[0]) and key not in self._folders:
            self._folders.add(key)
        return Address(address)

    def _is_free(self, address: str) -> bool:
        key = _key(address)
        if key in self._files or key in self._folders or key.startswith(DATA):
            return False
        if len(address.rpartition("/")[2].encode()) > _LONGEST_NAME_BYTES:
            return False
        while (key := key.rpartition("/")[0]) and key not in self._folders:
            if key in self._files:
                return False
        return True

    def _varied(self, preferred: str, identity: str) -> str:
        """Vary a taken address. Its ending comes from what the file is, so that it holds from build to build."""
        *folders, name = preferred.split("/")
        mark = xxhash.xxh32_hexdigest(identity.encode())[:4]
        for depth in range(len(folders)):
            place = _key("/".join(folders[: depth + 1]))
            if place in self._files or place + "/" == DATA:
                folders[depth] += "-files"
                return "/".join([*folders, name if self._is_free("/".join([*folders, name])) else f"{mark}-{name}"])
        stem, dot, extension = name.rpartition(".") if "." in name[-12:] else (name, "", "")
        return "/".join([*folders, f"{_cut(stem, _LONGEST_NAME_BYTES - 60)}-{mark}{dot}{extension}"])


def is_inside_the_site(address: str) -> bool:
    return bool(address) and not _NOT_IN_AN_ALIAS.search(f"/{address}") and not address.endswith("/")


def alias_address(written: str) -> str:
    path = written.strip().removeprefix("./").lstrip("/")
    if _NOT_IN_AN_ALIAS.search(path) or len(path.encode()) > _LONGEST_NAME_BYTES:
        return ""
    return path if path.endswith((".html", ".htm")) else f"{path.rstrip('/')}/{HOME}".lstrip("/")


def _file_name(name: str) -> str:
    whole = slug(name)
    kept = _cut(re.sub(r"[^\w-]", "", whole), _LONGEST_SLUG_BYTES)
    is_exact = kept == whole and kept and not DEVICE_ON_WINDOWS.fullmatch(kept)
    return kept if is_exact else f"{kept}-{xxhash.xxh32_hexdigest(whole.encode())[:6]}".lstrip("-")


def _cut(text: str, most_bytes: int) -> str:
    return text.encode()[:most_bytes].decode(errors="ignore")


def _key(address: str) -> str:
    return unicodedata.normalize("NFC", address).lower()
