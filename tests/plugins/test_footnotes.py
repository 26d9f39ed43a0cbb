"""Footnotes that are typed inline, and footnotes in the margin."""

import pytest

OPENING = "# Kites\n\nAn opening sentence, which ends the header.\n\n"


def test_an_inline_footnote_is_numbered_among_the_others(site_of):
    text = "One^[An *aside* on [[b]] and $x$.] two[^a] three^[见[下文](b.md)。]\n\n[^a]: Typed.^[Inside one.]"
    site = site_of({"a.md": OPENING + text, "b.md": "B."})
    assert site.texts("a.html", ".prose > p")[-1] == "One1 two2 three3"
    assert site.texts("a.html", ".footnotes li") == [
        "An aside on b and x. ↩",
        "Typed.4 ↩",
        "见下文。 ↩",
        "Inside one. ↩",
    ]
    assert (len(site.prose("a.html").css("li :is(em, math, a[href='b.html'])")), site.dead_links()) == (4, [])


def test_what_only_looks_like_one_stays_text(site_of):
    site = site_of({"a.md": OPENING + r"W^[l] a^[l - 1] ^[a-z]+ \^[an aside] `^[an aside]` ^[never closed"})
    assert site.texts("a.html", ".prose > *")[-1] == "W^[l] a^[l - 1] ^[a-z]+ ^[an aside] ^[an aside] ^[never closed"


@pytest.mark.slow
def test_on_a_wide_screen_footnotes_stand_beside_their_marks(site_of, tab):
    text = (
        "Lift^[First aside.] and drag.^[Second aside.] Code.[^c]\n\n"
        + "A paragraph.\n\n" * 9
        + "[^c]: See:\n\n    ```\n    a\n    ```"
    )
    tab.goto((site_of({"a.md": OPENING + text}).folder / "a.html").as_uri())
    prose, mark = (tab.locator(each).first.bounding_box() for each in (".prose", ".footnote-ref"))
    first, second, with_code = (each.bounding_box() for each in tab.locator(".footnotes li").all())
    assert prose["x"] + prose["width"] < first["x"] < first["x"] + first["width"] < 1280
    assert abs(first["y"] - mark["y"]) < 12 and second["y"] > first["y"] + first["height"]
    assert with_code["x"] < first["x"] and with_code["y"] > second["y"] + 200
    tab.emulate_media(media="print")
    assert tab.locator(".footnotes li").first.bounding_box()["y"] > second["y"] + 100
    tab.emulate_media(media="screen")
    tab.set_viewport_size({"width": 800, "height": 900})
    assert tab.locator(".footnotes li").first.bounding_box()["y"] > second["y"] + 100


def test_an_unused_definition_with_a_space_in_its_name_is_text_as_on_github(site_of):
    site = site_of({"k.md": "# Kites\n\nLift.\n\n[^page ]: the photo of it\n\n[^2]: Unused."})
    assert site.prose("k.html").text().split() == "Lift. [^page]: the photo of it".split()
