"""Finding a name in a directory, and a month on the timeline."""

from itertools import product

import pytest
from playwright.sync_api import expect
from support import Collection

FAMILIES = ["".join(letters).title() for letters in product("bdkmz", "aeiou", "lnrst", "aeiouy")]
AUTHORS = [f"Ann {family}" for family in FAMILIES] + ["Zoe Åberg", "Jan Łukasz", "李雷"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """251 notes of three authors each, read 12 a month. Bo Li is on the first two as well."""
    files = {
        f"{at}.md": f"---\ntitle: Paper {at}\ndate: {2018 + at // 144}-{at // 12 % 12 + 1:02}-05\nvenue: ICCV\n"
        f"authors: [{', '.join(AUTHORS[at * 3 : at * 3 + 3] + ['Bo Li'] * (at < 2))}]\n---\nText."
        for at in range(251)
    }
    return Collection(tmp_path_factory.mktemp("names") / "notes").write(files).build()


def test_every_author_is_listed_by_family_name(site):
    assert site.texts("authors.html", ".heading .meta") == ["754 authors, by family name"]
    names = site.texts("authors.html", "[id] > .terms a") + site.texts("authors.2.html", "[id] > .terms a")
    assert len(names) == 754
    assert (names[:2], names[-1]) == (["Åberg, Zoe", "Bala, Ann"], "李雷")
    assert site.texts("authors.html", "#L .terms li") == ["Li, Bo 2", "Łukasz, Jan 1"]
    assert site.texts("authors.html", ".leading a") == ["Li, Bo"]
    assert site.dead_links() == []


def test_a_letter_and_the_filter_reach_names_on_other_pages(site, tab):
    tab.goto(site.folder.as_uri() + "/authors.html")
    tab.locator(".letters").get_by_text("Z").click()
    expect(tab.get_by_role("heading", name="Z", exact=True)).to_be_in_viewport()
    matches = tab.locator("main li a:visible")
    tab.get_by_label("Filter by name").fill("li")
    expect(matches.first).to_have_text("Li, Bo")
    tab.get_by_label("Filter by name").fill("zoe aber")
    expect(matches).to_have_text(["Åberg, Zoe"])
    matches.press("Enter")
    expect(tab.locator(".papers .title")).to_have_text(["Paper 250"])
    tab.go_back()
    expect(matches).to_be_focused()
    tab.go_back()
    expect(tab.get_by_role("heading", name="Z", exact=True)).to_be_in_viewport()
    tab.get_by_label("Filter by name").fill("qq")
    expect(tab.locator(".status")).to_have_text("Nothing matches “qq”.")


def test_the_timeline_jumps_to_a_month_without_scripts(site, browser):
    with browser.new_context(java_script_enabled=False, viewport={"width": 360, "height": 800}) as context:
        tab = context.new_page()
        tab.goto(site.folder.as_uri() + "/timeline.html")
        assert tab.locator(".calendar a").count() == 21
        for month, page in {"February 2018": "timeline.3.html", "August 2019": "timeline.html"}.items():
            tab.get_by_role("link", name=month).click()
            expect(tab.get_by_role("heading", name=month)).to_be_in_viewport()
            assert f"/{page}#" in tab.url
