"""A paper's figures and tables: each caption, with its place on the page or why it can't be cut out."""

from collections import Counter
from itertools import groupby
from typing import NamedTuple

from papernotes.authoring.figure.captions import MAY_HAVE_A_CAPTION, Label, openings, real_ones
from papernotes.authoring.figure.cropping import Cropper, Miss, Side
from papernotes.authoring.figure.layout import Layout
from papernotes.authoring.figure.page import Box, Page
from papernotes.authoring.figure.pdf import Pdf
from papernotes.authoring.figure.sheet import Sheet
from papernotes.common.problems import RefusalError, printable

_SAMPLED_PAGES = 14


class Figure(NamedTuple):
    label: Label
    name: str
    caption: str
    page: Page
    crop: Box | Miss


def figures_in(pdf: Pdf) -> list[Figure]:
    sample = pdf.numbers[:_SAMPLED_PAGES]
    texts = {number: pdf.text(number) for number in pdf.numbers}
    if sum(map(pdf.is_scan, sample[:5])) > len(sample[:5]) / 2 or not any(map(str.strip, texts.values())):
        trouble = "is a scan, or has no text, so its figures can't be told from its pages; take a screenshot"
        raise RefusalError(printable(f"error: {pdf.shown} {trouble}"))
    layout = Layout([pdf.page(number) for number in sample])
    pages = [pdf.page(number) for number, text in texts.items() if MAY_HAVE_A_CAPTION.search(text)]
    captions = real_ones([each for page in pages for each in openings(page, layout)], layout)
    croppers = [
        Cropper(Sheet(page, pdf.ink(page), list(own), layout))
        for page, own in groupby(captions, key=lambda each: each.page)
    ]
    votes = Counter((caption.label.kind, side) for cropper in croppers for caption, side in cropper.plain_sides())
    usual: dict[str, Side] = {
        "figure": "below" if votes["figure", "below"] > votes["figure", "above"] + 1 else "above",
        "table": "above" if votes["table", "above"] > votes["table", "below"] else "below",
    }
    text = " ".join(texts.values()).lower()
    return [
        Figure(caption.label, caption.name(), caption.words(text), caption.page, crop)
        for cropper in croppers
        for caption, crop in zip(cropper.captions, cropper.crops(usual), strict=True)
    ]
