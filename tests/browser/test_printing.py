"""Pages printed to A4 from dark mode with backgrounds off, and read back as PDFs."""

import io
import re

import pypdfium2
from PIL import Image, ImageOps
from playwright.sync_api import expect

MARGIN = 36


def printed(site_of, tab, text):
    tab.emulate_media(color_scheme="dark")
    tab.goto(site_of({"k.md": f"# Kites\n\n{text}"}).folder.as_uri() + "/k.html")
    expect(tab.locator("pre.mermaid:not(.drawn)")).to_have_count(0)
    tab.evaluate("document.fonts.ready")
    margin = dict.fromkeys(("top", "right", "bottom", "left"), f"{MARGIN / 72}in")
    return pypdfium2.PdfDocument(tab.pdf(format="A4", print_background=False, margin=margin))


def words_on(sheet):
    """Only those within the margins: a PDF also holds text that is cut off."""
    width, height = sheet.get_size()
    return sheet.get_textpage().get_text_bounded(MARGIN - 1, MARGIN - 1, width - MARGIN + 1, height - MARGIN + 1)


def ink(picture):
    return sum(picture.convert("L").histogram()[:128])


def test_a_long_derivation_and_all_that_is_wide_or_folded_is_on_the_paper(site_of, tab):
    def terms(first, count):
        return " + ".join(rf"\frac{{{number}}}{{x}}" for number in range(first, first + count))

    steps = r" \\ ".join(f"&= {terms(1000 + 20 * step, 20)}" for step in range(60))
    cells = "".join(f"| {number}wide " for number in range(5000, 5020))
    sheets = printed(
        site_of,
        tab,
        rf"\begin{{align}} y {steps} \end{{align}}"
        f"\n\n- Nested\n\n  $${terms(3000, 40)}$$\n\nInline $\\left({terms(4000, 40)}\\right)$.\n\n"
        f"{cells}|\n{'|---' * 20}|\n\n<details><summary>Proof</summary>\n\n$${terms(6000, 30)}$$\n\n</details>",
    )
    text = " ".join(words_on(sheet) for sheet in sheets)
    wanted = [*range(1000, 2200), *range(3000, 3040), *range(4000, 4040), *range(5000, 5020), *range(6000, 6030)]
    # Once each: a line that is cut between two sheets is on both.
    assert sorted(map(int, re.findall(r"\d{4}", text))) == wanted
    assert re.findall(r"\((\d+)\)", text) == [str(number) for number in range(1, 61)]
    assert len(sheets) > 1


def test_strokes_are_printed(site_of, tab):
    def ink_of(tex):
        return ink(printed(site_of, tab, f"$${tex}$$")[0].render(scale=3).to_pil())

    plain = ink_of("a+b+c")
    for command in ("cancel", "widetilde", "underbrace", "overrightarrow"):
        assert plain + 50 < ink_of(rf"\{command}{{a+b+c}}") < plain + 1500, command


def test_a_diagram_is_printed_dark_on_white(site_of, tab):
    sheet = printed(site_of, tab, "```mermaid\ngraph LR; Wind-->String\n```")[0]
    text = sheet.get_textpage()
    left, bottom, right, top = text.get_charbox(text.search("Wind").get_next()[0])
    width, height = sheet.get_size()
    letter = sheet.render(scale=4, crop=(left, bottom, width - right, height - top)).to_pil()
    assert 0.15 < ink(letter) / (letter.width * letter.height) < 0.6


def test_a_bar_stands_clear_of_its_letter_on_a_plain_screen(site_of, tab):
    tab.goto(site_of({"k.md": r"$$\bar{\alpha}$$"}).folder.as_uri() + "/k.html")
    tab.evaluate("document.fonts.ready")
    picture = Image.open(io.BytesIO(tab.locator("article math").screenshot())).convert("L")
    marks = ImageOps.invert(picture).point(lambda shade: shade > 60)
    rows = "".join(map(str, marks.getprojection()[1]))
    assert re.fullmatch("0*1+0+1+0*", rows)
