"""A very large site has no second copy of its text. Search reads the pages instead."""

import pytest
from playwright.sync_api import expect
from support import hosted

from papernotes.common import limits

FILES = {
    "k.md": "---\ntitle: Kites\ntags: [wind]\nsummary: They fly.\n---\n## Landing\n\nThe long string tangles at dusk.",
    "s.md": "---\ntitle: Sails\ntags: [wind]\nsummary: They float.\n---\nA string, long or short, tangles.",
}


@pytest.fixture
def site(site_of, monkeypatch):
    monkeypatch.setattr(limits, "TEXT_OF_A_FULL_SITE", 10)
    return site_of(FILES)


def test_a_result_shows_and_opens_its_match(site, tab):
    assert not any("tangles at" in file.read_text() for file in site.folder.glob("static/data/*/*.js"))
    with hosted(site.folder, "/notes/") as address:
        tab.goto(f'{address}search.html?q="long string tangles"')
        expect(tab.locator(".results .title")).to_have_text(["Kites"])
        expect(tab.locator(".results .remark")).to_contain_text("The long string tangles at dusk.")
        expect(tab.locator(".results .section")).to_contain_text("Landing")
        tab.locator(".results a").click()
        expect(tab.locator(".prose mark").first).to_contain_text("long string")


def test_from_the_disk_a_result_shows_its_summary(site, tab):
    tab.goto(f'{site.folder.as_uri()}/search.html?q="tangles at dusk"')
    expect(tab.locator(".results .remark")).to_have_text(["They fly."])
    assert "mark=" in tab.locator(".results a").get_attribute("href")


def test_a_tags_page_leaves_the_summary_to_the_preview(site, tab):
    tab.goto(f"{site.folder.as_uri()}/tag/wind.html")
    expect(tab.locator(".remark")).to_have_count(0)
    tab.get_by_role("link", name="Sails").hover()
    expect(tab.get_by_role("tooltip")).to_contain_text("They float.")
