"""Conferences and journals, and the year that goes with them."""

import re
from functools import lru_cache
from typing import NamedTuple

from papernotes.common.identifiers import ARXIV_ID
from papernotes.facts.dates import MONTHS
from papernotes.facts.vocabulary import NOTHING

_SHORT_NAMES = """
    3DV AAAI AAMAS ACCV ACL ACML AISTATS AAAIW ASPLOS ASRU BMVC CCS CHI CIKM CIDR COLING COLM COLT CoNLL CoRL CSCW
    CVIU CVPR CVPRW EACL ECAI ECCV ECCVW ECIR ECML EMBC EMNLP EuroSys FOCS HPCA ICASSP ICCV ICCVW ICDAR ICDE ICDM
    ICIP ICLR ICME ICML ICPR ICRA ICSE IJCAI IJCNLP IJCNN IJCV IJRR Interspeech IPMI IROS ISBI ISCA ISMIR ISMRM ITSC
    JAIR JMLR KDD LREC MICCAI MIDL MLSys NAACL NDSS NeurIPS NIPS NSDI OSDI PAMI PLDI PNAS POPL RA-L RAL RecSys RSS
    SIGCOMM SIGDIAL SIGGRAPH SIGIR SIGKDD SIGMOD SODA SOSP STOC TACL TASLP TCSVT TKDE TMI TMLR TNNLS TPAMI T-PAMI
    T-RO TVCG UAI UIST VLDB WACV WSDM
""".split()
_SHORT_NAMES += ["SIGGRAPH Asia", "ACM MM", "ACMMM", "USENIX Security", "USENIX ATC"]
# These are also ordinary words, so they count only with a year, or as the whole of a label's value.
_AMBIGUOUS_NAMES = ["Nature", "Science", "Cell", "WWW", "IV", "TIP", "TOG", "TRO", "MM", "FSE", "ASE", "MICRO", "FAST"]

_JOURNALS = set(
    "CVIU IJCV IJRR JAIR JMLR PAMI PNAS RA-L RAL TACL TASLP TCSVT TKDE TMI TMLR TNNLS TPAMI T-PAMI T-RO TVCG"
    " Nature Science Cell TIP TOG TRO".split()
)
_JOURNAL_WORD = re.compile(r"\b(?:journal|transactions|letters|magazine|nature|annals)\b|学报", re.IGNORECASE)
_CONFERENCE_WORD = re.compile(r"\b(?:conference|workshop|symposium|proceedings|meeting)\b", re.IGNORECASE)

_LONG_NAMES = {
    "CVPR": "computer vision and pattern recognition",
    "ICCV": "international conference on computer vision(?! (?:theory|systems|and))",
    "ECCV": "european conference on computer vision",
    "ACCV": "asian conference on computer vision",
    "WACV": "winter conference on applications of computer vision",
    "BMVC": "british machine vision conference",
    "NeurIPS": "neural information processing systems",
    "ICML": "international conference on machine learning(?! (?:and|for))",
    "ICLR": "international conference on learning representations",
    "AISTATS": "artificial intelligence and statistics",
    "IJCAI": "international joint conference on artificial intelligence",
    "EMNLP": "empirical methods in natural language processing",
    "NAACL": "north american chapter of the association for computational linguistics",
    "ACL": "annual meeting of the association for computational linguistics",
    "MICCAI": "medical image computing and computer.assisted intervention",
    "ICRA": "international conference on robotics and automation",
    "IROS": "international conference on intelligent robots and systems",
    "CoRL": "conference on robot learning",
    "RSS": "robotics: science and systems",
    "ICASSP": "international conference on acoustics, speech,? and signal processing",
    "JMLR": "journal of machine learning research",
}

_CANONICAL = {name.lower(): name for name in [*_SHORT_NAMES, *_AMBIGUOUS_NAMES]}
_YEAR = r"(?:19[0-9]\d|20[0-4]\d)"
_SHORT = re.compile(
    rf"(?<![A-Za-z0-9/])(?:(?P<name>(?i:{'|'.join(sorted(_SHORT_NAMES, key=len, reverse=True))}))"
    rf"|(?P<ambiguous>{'|'.join(_AMBIGUOUS_NAMES)})(?=,? ?{_YEAR}))"
    rf"(?:[ ,._(-]{{0,2}}(?P<year>{_YEAR})| ?(?:['’] ?|-)?(?P<two_digits>[0-4]\d)(?![.:(]\d))?(?![A-Za-z0-9])"
)
_LONG = re.compile("|".join(f"(?P<{short}>{long})" for short, long in _LONG_NAMES.items()), re.IGNORECASE)
_ANY_YEAR = re.compile(rf"(?<![\d.:/–-]){_YEAR}(?![\d–]|\.\d{{4}}|--?\d{{3}})")
_MAY_BE_DATED = re.compile(rf"{_YEAR}|['’] ?\d\d")
_PREPRINT = re.compile(r"arxiv|\bcorr\b", re.IGNORECASE)
_UNPUBLISHED = re.compile(
    r"未录用|未中稿|暂未|^技术报告|未发表|未接收|未被|未标注|未注明|投稿|在审|审稿|拟投|under review|submitted"
    r"|submission|in review|unpublished"
    r"|rejected|withdrawn|^preprint|^预印本",
    re.IGNORECASE,
)
_WORKSHOP = re.compile(r"workshop|研讨会", re.IGNORECASE)
_ASIDE = re.compile(r"[(（][^()（）]*[)）]")
_VOLUME_AND_PAGES = re.compile(r"[,.;，；]?\s(?:pp\.|pages|vol\.?|volume|no\.)\s.*|[,.]?\s\d+\s?[(:.,].*|[；。].*")
_DISTINCTION = re.compile(
    r"\b(?:in|at|the|of|proceedings|proc|ieee|acm|oral|spotlight|poster|highlight|workshops?|findings|best|paper"
    r"|award|accepted|to|by|preprint|main|long|short|published|appeared|presented"
    rf"|{'|'.join(f'{month}|{month[:3]}' for month in MONTHS)})\b|[\W_]",
    re.IGNORECASE,
)
_DATED_ACRONYM = re.compile(rf"([A-Z][a-z]?[A-Z]{{2,7}}(?:-[A-Z]{{2,8}})?(?: Workshop)?),? ?({_YEAR})")
_DATED_DATA_SETS = frozenset("COCO DAVIS ILSVRC IWSLT KITTI MOT OTB VOC VOT WMT".split())
_DATED_PREPRINT = re.compile(r"arxiv ?['’]?([0-4]\d)", re.IGNORECASE)
_SUBMITTED = re.compile(rf"(?:submitted|published)(?: on| in|:)? (?:\w{{1,9}},? ){{0,2}}({_YEAR})", re.IGNORECASE)
_TWO_DIGITS = re.compile("[0-9]{2}")
_SMALL_WORDS = ("of", "on", "in", "and", "the", "for")
_STARTS_A_LONG_NAME = re.compile(
    r"(?:In:? )?(?:[Tt]he )?(?:Proc\b|Proceedings|IEEE|ACM|Journal|Transactions|Advances in|Nature|Science"
    r"|Foundations and Trends|(?:International |European |Annual )?(?:Conference|Symposium|Journal) o[nf])"
)


class Venue(NamedTuple):
    name: str = ""
    year: int = 0


def find_year(text: str) -> int:
    match = _ANY_YEAR.search(text)
    return int(match[0]) if match else 0


def known_venue(text: str) -> Venue:
    """A venue from our tables, anywhere in text that describes where a paper appeared."""
    short, long = _SHORT.search(text), _LONG.search(text)
    if short and (short["year"] or not long):
        name = _CANONICAL[(short["name"] or short["ambiguous"]).lower()]
        year = int(short["year"] or 0) or (2000 + int(short["two_digits"]) if short["two_digits"] else 0)
    elif long:
        name, year = long.lastgroup or "", 0
    else:
        return Venue("arXiv", find_year(text)) if _PREPRINT.search(text) else Venue()
    is_workshop = _WORKSHOP.search(text) and not name.endswith("W")
    return Venue(f"{name} Workshop" if is_workshop else name, year or find_year(text))


@lru_cache(maxsize=4096)
def exact_venue(text: str) -> Venue:
    """A venue from our tables, if the text says nothing else: a badge, a folder, the end of a line."""
    if len(text) > 80:
        return Venue()
    rest = _PREPRINT.sub("", _SHORT.sub("", re.sub(rf"{ARXIV_ID}(?:v\d+)?", "", text), count=1))
    return Venue() if _DISTINCTION.sub("", re.sub(_YEAR, "", rest)) else known_venue(text)


def trailing_venue(text: str) -> tuple[str, Venue]:
    """Splits `Fast Kites ICCV 2019`. The year is what tells a venue from a title's last word."""
    for match in _SHORT.finditer(text) if _MAY_BE_DATED.search(text) else ():
        if match.start() and (venue := exact_venue(text[match.start() :])).year:
            return re.sub(r"(?:[.,] In)?[\s,.;:|(\[–—-]*$", "", text[: match.start()]), venue
    title, _, last = text.rpartition(", ")
    # Two words before an acronym that we don't know may be anything: `PhD student, MIT 2020`.
    if title and (last.lower() == "arxiv" or (title.count(" ") > 1 and _DATED_ACRONYM.fullmatch(last))):
        venue = evident_venue(last)
        return title if venue.name else text, venue
    return text, Venue()


def evident_venue(text: str) -> Venue:
    """From text that stands where a venue would, after a title or its authors, and so need not be in our tables."""
    if (venue := exact_venue(text)).name:
        return venue
    if (acronym := _DATED_ACRONYM.fullmatch(text)) and acronym[1] not in _DATED_DATA_SETS:
        return Venue(acronym[1], int(acronym[2]))
    if preprint := _DATED_PREPRINT.fullmatch(text):
        return Venue("arXiv", 2000 + int(preprint[1]))
    if submitted := _SUBMITTED.fullmatch(text):
        return Venue("", int(submitted[1]))
    return labelled_venue(text) if _STARTS_A_LONG_NAME.match(text) else Venue()


def venue_standing_alone(text: str) -> Venue:
    """With no authors before it, "Advances in" may start a sentence, so a name must be capitalised as names are."""
    if (venue := exact_venue(text)).name or not _TWO_DIGITS.search(text):
        return venue
    venue = evident_venue(text)
    is_name = all(word in _SMALL_WORDS or not word.islower() for word in venue.name.split())
    return venue if venue.year and is_name else Venue()


@lru_cache(maxsize=4096)
def labelled_venue(text: str) -> Venue:
    """From text that is known to name a venue, which need not be in our tables."""
    main = _ASIDE.sub(" ", text).strip()
    if _UNPUBLISHED.search(main) or (_UNPUBLISHED.search(text) and not known_venue(main).name):
        return Venue("arXiv" if _PREPRINT.search(text[:30]) else "")
    if re.search("under review|submi|投稿|在审", text[: len(main) + 20], re.IGNORECASE):
        return Venue()
    known = known_venue(text)
    if known.name and (known.name != "arXiv" or _PREPRINT.search(main)):
        first = known_venue(main)
        return first if first.name == "arXiv" and known.name != "arXiv" and not known.year else known
    name = _VOLUME_AND_PAGES.sub("", main)
    name = re.sub(rf"^(?:In:? |已录用|已发表于?|已接收|发表于)|{_YEAR}\s*年?(?:\s*\d+\s*月)?", " ", name)
    name = " ".join(name.split()).strip(" ,.;:-，：")
    is_name = name.lower() not in NOTHING and len(name) <= 150 and "://" not in name and any(map(str.isalpha, name))
    return Venue(_CANONICAL.get(name.lower(), name) if is_name else "", find_year(text))


def is_journal(name: str) -> bool:
    return name in _JOURNALS or bool(_JOURNAL_WORD.search(name))


def is_conference(name: str) -> bool:
    return not is_journal(name) and (name.lower() in _CANONICAL or bool(_CONFERENCE_WORD.search(name)))
