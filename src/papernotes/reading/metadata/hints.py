"""Facts that a note gives in passing. They fill what its header left empty, and their text stays in place."""

import re

from papernotes.facts.venues import exact_venue
from papernotes.reading.metadata.claims import Claims
from papernotes.reading.model import Origin

_LINK_TO_THE_PAPER = re.compile(r"\n(?:[-*+] )?\[Link to (?:the )?paper\]\((http[^\s()]+)\)", re.IGNORECASE)
_PAPER_BADGE = re.compile(r"\[!\[(?:arxiv|paper)\]\([^\s()]{1,300}\)\]\((http[^\s()]{1,300})\)", re.IGNORECASE)
_REACH_OF_BADGES = 600


def claim_hints(text: str, claims: Claims) -> None:
    """Where there are two of a kind, neither counts."""
    if "link" not in claims.values and "arxiv" not in claims.values:
        _claim_address(text, claims)
    if "venue" not in claims.values:
        venues = [venue for tag in claims.values.get("tags", ()) if all(venue := exact_venue(tag))]
        if len(venues) == 1:
            claims.origin = claims.origins["tags"]
            claims.claim_venue(venues[0])


def _claim_address(text: str, claims: Claims) -> None:
    links = list(_LINK_TO_THE_PAPER.finditer(text)) if "ink to " in text else []
    if not links and "[![" in (top := text[:_REACH_OF_BADGES]):
        links = list(_PAPER_BADGE.finditer(top))
    if len(links) == 1:
        claims.origin = Origin(text.count("\n", 0, links[0].end()) + 1, "header")
        claims.claim_paper_address(links[0][1])
