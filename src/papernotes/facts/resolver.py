"""The one place that chooses among claims: within a note, within an entry, and among all the sources of a paper."""

from collections.abc import Iterable, Sequence
from itertools import starmap
from typing import Any

from msgspec.structs import astuple, replace

from papernotes.common.identifiers import arxiv_year, url_of_ids
from papernotes.facts.claims import OWN, Claim, Strength, Value
from papernotes.facts.dates import date_or_nothing, needs_order
from papernotes.facts.fields import GATHERED
from papernotes.facts.model import Facts, Link

PRECEDENCE = (
    # These only complete the claim that would otherwise win.
    ("record with the typed venue",),
    ("record named by its key", "record's list of authors", "order of other dates"),
    # What the note itself says.
    ("front matter",),
    ("'titles' setting",),
    ("header", "title line", "byline", "own citation", "line of links", "line of tags", "date alone", "tl;dr"),
    ("link in the text", "address over the text", "citation in the text", "tag in the text"),
    ("field in the text",),
    ("day the note was made",),
    ("BibTeX",),
    # What the rest of the collection says of it.
    ("index entry", "heading over the entry", "note kept elsewhere"),
    ("other note",),
    ("record's title",),
    ("month in the file name", "title in the file name"),
    ("file name", "record's id"),
    ("year among the tags",),
    ("record",),
    ("entry of a fetched paper", "rare category"),
    ("arXiv id or DOI",),
)
"""The names of the rules, with a row for each rank. Within a row the stronger claim wins, and of equals the first."""

_RANKS = {rule: 10 * rank for rank, rules in enumerate(PRECEDENCE) for rule in rules}
_RANK_OF_OTHER_RULES = _RANKS["header"]
"""A rule that the table doesn't name is a user's rule for the header."""
_ATTRIBUTES = frozenset(Facts.__struct_fields__)
_NOT_SINGLE = frozenset((*GATHERED, "date", "date_as_written", "others", "fields"))


def resolve(claims: Iterable[Claim]) -> Facts:
    """Give each field the value of its best claim. Tags and links gather the values of all their claims."""
    values: dict[str, Any] = {}
    gathered: dict[str, dict[object, Any]] = {}
    for each in (claims := ranked(claims)):
        if each.given and values.get(each.given[0]) != each.given[1]:
            continue
        if identity := GATHERED.get(each.field):
            gathered.setdefault(each.field, {}).setdefault(identity(each.value), each.value)
        elif each.field not in values:
            values[each.field] = each.value
    for field, items in gathered.items():
        values[field] = tuple(starmap(Link, items.values()) if field == "links" else items.values())
    if "date" in values and needs_order(date := values["date"]):
        # Until the collection shows whether the day comes first, a date from elsewhere serves.
        dates = (date_or_nothing(str(each.value)) for each in claims if each.field == "date")
        values["date"], values["date_as_written"] = next(filter(None, dates), ""), date
    if not _ATTRIBUTES.issuperset(values):
        own = {field.removeprefix(OWN): values.pop(field) for field in list(values) if field.startswith(OWN)}
        values["others"] = {field: values.pop(field) for field in list(values) if field not in _ATTRIBUTES}
        values["fields"] = own
    return Facts(**values)


def resolve_finally(claims: Iterable[Claim]) -> Facts:
    """Resolve the claims of all a paper's sources, and fill the gaps with what its identifiers imply."""
    facts = resolve(claims)
    return replace(facts, **{each.field: each.value for each in implied_by(facts)})


def implied_by(facts: Facts) -> list[Claim]:
    """Claim the link and the year that an identifier gives. An arXiv id doesn't tell the year of a conference."""
    link = url_of_ids(facts.arxiv, facts.doi)
    year = arxiv_year(facts.arxiv) if facts.arxiv and facts.venue in ("", "arXiv") else 0
    implied: dict[str, Value] = {"link": "" if facts.link else link, "year": 0 if facts.year else year}
    return [Claim(field, value, Strength.DERIVED, rule="arXiv id or DOI") for field, value in implied.items() if value]


def ranked(claims: Iterable[Claim]) -> list[Claim]:
    return sorted(claims, key=lambda each: _RANKS.get(each.rule, _RANK_OF_OTHER_RULES) + each.strength)


def claims_in(facts: Facts, rule: str, path: str = "", line: int = 1, last_line: int = 1) -> list[Claim]:
    """Turn the facts of one source, such as an entry, back into claims that can be weighed against other sources."""
    given: dict[str, tuple[str, Value]] = {"et_al": ("authors", facts.authors)}
    if facts.venue:
        given["year"] = given["place"] = given["typed_entry"] = ("venue", facts.venue)
    values = zip(Facts.__struct_fields__, astuple(facts), strict=True)
    stated: list[tuple[str, Any]] = [(field, value) for field, value in values if value and field not in _NOT_SINGLE]
    stated += [("date", date)] if (date := facts.date_as_written or facts.date) else []
    stated += [("tags", tag) for tag in facts.tags]
    stated += [("links", (link.label, link.url)) for link in facts.links]
    stated += [(OWN + name, value) for name, value in facts.fields.items()]
    stated += facts.others.items()
    return [Claim(name, each, Strength.STATED, given.get(name), rule, line, last_line, path) for name, each in stated]


def value_of(facts: Facts, field: str) -> Any:
    if field == "date":
        return facts.date_as_written or facts.date
    if field.startswith(OWN):
        return facts.fields.get(field.removeprefix(OWN), "")
    return getattr(facts, field) if field in _ATTRIBUTES else facts.others.get(field, "")


def holds(claim: Claim, facts: Facts) -> bool:
    held = value_of(facts, claim.field)
    if claim.field == "links":
        return any((link.label, link.url) == claim.value for link in held)
    if identity := GATHERED.get(claim.field):
        return claim.value in held or identity(claim.value) in map(identity, held)
    return bool(held == claim.value)


def all_hold(claims: Sequence[Claim], facts: Facts) -> bool:
    """Tell whether the facts show all that these claims were made from."""
    return all(holds(each, facts) or each.strength is Strength.DERIVED for each in claims)


def why_lost(claim: Claim, winner: Claim | None, facts: Facts) -> str:
    if claim.given and value_of(facts, claim.given[0]) != claim.given[1]:
        return f"it goes with a {claim.given[0]} that lost"
    if not winner:
        return "another has the same address"
    if _RANKS.get(winner.rule, _RANK_OF_OTHER_RULES) != _RANKS.get(claim.rule, _RANK_OF_OTHER_RULES):
        return f"{winner.rule} outranks {claim.rule}"
    return "the other is stated more directly" if winner.strength < claim.strength else "the other comes first"
