"""The table of all papers: its filters, its counts and its addresses."""

import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect
from support import Collection, hosted


def note(title, **facts):
    return f"---\ntitle: {title}\n" + "".join(f"{name}: {value}\n" for name, value in facts.items()) + "---\nText.\n"


KITES, SAILS, OARS, BALLOONS = TITLES = ["Fast Kites", "Tall Sails", "Long Oars", "Silent Balloons"]
FILES = {
    "notes.toml": 'reading_list = "all"',
    "README.md": """
        # Craft
        ## Air
        ### Early-year
        - [Fast Kites](k.md)
        ## Sea
        ### Early-year
        - [Tall Sails](s.md)
        - [Long Oars](o.md)
        ## Later
        - [Silent Balloons](https://example.org/b.pdf)
        """,
    "k.md": note(KITES, authors="[Ann Roe, José Li]", venue="NIPS", year=2019, tags="[Mixture-of-Experts, C++]"),
    "s.md": note(SAILS, authors="[Jose Li, Di Oliver]", venue="NeurIPS", year=2017, tags="[mixture of experts, C]"),
    "o.md": note(
        OARS, authors="[Di Oliver, Di Oliver]", venue="ICCV", year=2021, tags="[Mixture-of-Experts, 图像分割]"
    ),
}
MANY = {
    "README.md": "### [A] Wind\n"
    + "".join(f"{number}. Paper {number}, ICCV {2018 + number % 2}\n" for number in range(1, 451)),
    "k.md": "---\nid: A251\n---\nText.",
}


@pytest.fixture(scope="module")
def few(tmp_path_factory):
    return Collection(tmp_path_factory.mktemp("few") / "notes").write(FILES).build()


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    return Collection(tmp_path_factory.mktemp("many") / "notes").write(MANY).build()


def table_of(site, rest=""):
    return f"{site.folder.as_uri()}/papers.html{rest}"


def shown(tab):
    return expect(tab.locator(".papers .title"))


def test_on_a_phone_the_papers_come_before_the_filters_that_are_not_in_use(few, tab):
    tab.set_viewport_size({"width": 390, "height": 600})
    tab.goto(table_of(few, "?year=2019"))
    shown(tab).to_be_in_viewport(ratio=1)
    expect(tab.locator(".filters label:visible")).to_have_text([re.compile("^Words"), re.compile("^Year")])
    tab.get_by_role("button", name="More filters").click()
    expect(tab.locator("[name=category]")).to_be_focused()


def test_a_title_has_a_preview_with_its_summary(site_of, tab):
    tab.goto(table_of(site_of({"k.md": note(KITES, summary="They fly.")})))
    tab.get_by_role("link", name=KITES, exact=True).hover()
    expect(tab.get_by_role("tooltip")).to_contain_text("They fly.")


def test_addresses_filter(few, tab):
    for query, titles in {
        "tag=MIXTURE+OF+EXPERTS": [KITES, SAILS, OARS],
        "tag=exper": [KITES, SAILS, OARS],
        "tag=分割": [OARS],
        "tag=c": [SAILS],
        "tag=c%2B%2B": [KITES],
        "category=Sea": [SAILS, OARS],
        "category=Early-year": [KITES, SAILS, OARS],
        "venue=nips": [KITES, SAILS],
        "year=2019": [KITES],
        "author=li": [KITES, SAILS],
        "state=read": [KITES, SAILS, OARS],
        "state=unread": [BALLOONS],
        "q=roe": [KITES],
        "sort=-year&page=9": [OARS, KITES, SAILS, BALLOONS],
    }.items():
        tab.goto(table_of(few, f"?{query}"))
        shown(tab).to_have_text(titles)


def test_the_box_takes_filters(few, tab):
    tab.goto(table_of(few))
    for typed, titles in {
        "year:2019": [KITES],
        "year:2018-2021 oars": [OARS],
        "year:..2019": [KITES, SAILS],
        "year:2017 year:2021": [SAILS, OARS],
        "tag:mixture tag:C++": [KITES],
        'Author:"Li, José" venue:NIPS': [KITES, SAILS],
        "author：“di oliver”": [SAILS, OARS],
        'category:"sea early': [SAILS, OARS],
        '"sails tall"': [],
        "iccv 2021": [OARS],
    }.items():
        tab.get_by_label("Words or filters").fill(typed)
        shown(tab).to_have_text(titles)


def test_every_listing_counts_as_the_table_does(few, tab):
    tab.goto(table_of(few))
    choices = tab.locator("[name=category] option")
    expect(choices).to_have_text(
        ["Any", "Air (1)", "Air › Early-year (1)", "Sea (2)", "Sea › Early-year (2)", "Later (1)"]
    )
    tab.select_option("[name=category]", "Sea › Early-year")
    shown(tab).to_have_text(few.texts("category/sea/early-year.html", ".row .title"))
    for kind, count in {"tag": 4, "author": 3, "venue": 2, "year": 3}.items():
        links = few.page(f"{kind}s.html").css(".progress a")
        assert len(links) == count
        for link in links:
            tab.goto(table_of(few, f"?{kind}={quote(link.text())}"))
            shown(tab).to_have_count(len(few.texts(link.attributes["href"], ".row")))


def test_menus_count_under_the_other_filters_and_an_empty_table_can_be_cleared(few, tab):
    tab.goto(table_of(few, "?sort=title"))
    tab.select_option("[name=venue]", "NeurIPS")
    expect(tab.locator("[name=year] option")).to_have_text(["Any", "2019 (1)", "2017 (1)"])
    expect(tab.locator("[name=venue] option")).to_have_text(["Any", "ICCV (1)", "NeurIPS (2)"])
    tab.get_by_label("Words or filters").fill("oars")
    expect(tab.locator("[name=venue] option:checked")).to_have_text("NeurIPS (0)")
    expect(tab.get_by_role("link", name="Download BibTeX")).to_be_hidden()
    expect(tab.get_by_role("link", name="Search the text")).to_have_attribute(
        "href", re.compile(r"search.html\?q=oars")
    )
    tab.get_by_role("link", name="Show all papers").press("Enter")
    shown(tab).to_have_text(sorted(TITLES))
    expect(tab.get_by_label("Words or filters")).to_have_value("")
    expect(tab.get_by_role("region", name="Papers")).to_be_focused()


def test_no_column_is_empty(few, tab):
    headings = expect(tab.locator("[data-sort]:visible"))
    tab.goto(table_of(few))
    headings.to_have_text(["Title", "Authors", "Venue", "Year", "Category"])
    tab.select_option("[name=state]", "unread")
    headings.to_have_text(["Title", "Category"])
    expect(tab.locator(".papers td")).to_have_text([BALLOONS, "Later", "PickCite#"])


def test_an_export_has_the_order_of_the_table(few, tab):
    tab.goto(table_of(few))
    tab.click("[data-sort=year]")
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Download BibTeX").click()
    assert re.findall(r"year = \{(\d+)", download.value.path().read_text(encoding="utf-8")) == ["2017", "2019", "2021"]


@pytest.mark.parametrize("from_disk", [False, True])
def test_back_and_forward_restore_each_view_and_its_place(many, tab, from_disk):
    first, top = expect(tab.locator(".papers .title").first), "Math.round(scrollY)"
    with hosted(many.folder, "/wind/") as served:
        tab.goto(table_of(many) if from_disk else served + "papers.html")
        tab.get_by_label("Words or filters").press_sequentially("paper")
        tab.select_option("[name=year]", "2019")
        tab.click("[data-sort=title]")
        tab.keyboard.press("Enter")
        first.to_have_text("Paper 449")
        tab.click("[data-sort=title]")
        tab.locator(".pager").scroll_into_view_if_needed()
        at_the_pager = tab.evaluate(top)
        tab.click(".pager a:text('2')")
        link = tab.get_by_role("link", name="Paper 251", exact=True)
        link.focus()
        at_the_link = tab.evaluate(top)
        assert 0 < at_the_link < at_the_pager
        link.press("Enter")
        tab.wait_for_url("**/k.html")
        tab.go_back()
        expect(link).to_be_focused()
        assert tab.evaluate(top) == at_the_link
        tab.go_back()
        first.to_have_text("Paper 1")
        assert tab.evaluate(top) == at_the_pager
        tab.go_back()
        first.to_have_text("Paper 449")
        for _ in range(3):
            tab.go_back()
        expect(tab.locator("[name=year]")).to_have_value("")
        expect(tab.locator("[name=q]")).to_have_value("paper")
        tab.go_back()
        expect(tab.locator("[name=q]")).to_have_value("")
        tab.go_forward()
        tab.go_forward()
        tab.reload()
        expect(tab.locator(".status")).to_have_text("225 of 450 papers")


def test_each_row_has_an_address(many, tab):
    marked, key = tab.locator("tr[aria-current]"), many.papers[332]["key"]
    for rest in (
        f"#{key}",
        f"?year=2018&sort=-title&page=1#{key}",
        "?year=2019#A333",
        f"#{key.replace('2019', '2001')}",
    ):
        tab.goto("about:blank")
        tab.goto(table_of(many, rest))
        expect(marked.locator(".title")).to_have_text("Paper 333")
        expect(marked).to_be_in_viewport()
    tab.get_by_label("Link to the row of Paper 335").press("Enter")
    expect(marked.locator(".title")).to_have_text("Paper 335")
    expect(marked.locator(".row-link")).to_be_focused()
    assert tab.url == table_of(many, f"#{many.papers[334]['key']}")
    tab.click(".pager a:text('5')")
    expect(marked).to_have_count(0)
    shown(tab).to_have_count(50)
    tab.goto(table_of(many, "#gone%"))
    expect(tab.locator(".status")).to_contain_text("not in the table")


def test_an_unread_result_leads_to_its_own_row(many, tab):
    tab.goto(many.folder.as_uri() + "/search.html?q=Paper+3")
    tab.locator("#results a").first.click()
    expect(tab.locator("tr[aria-current] .title")).to_have_text("Paper 3")


def test_a_phone_shows_every_fact_whole(few, tab):
    tab.set_viewport_size({"width": 360, "height": 800})
    tab.goto(table_of(few))
    shown(tab).to_have_text(TITLES)
    for cell in tab.locator(".papers tbody tr").first.locator("td").all():
        expect(cell).to_be_in_viewport(ratio=1)
    assert tab.locator(".scrolls").evaluate("(box) => box.scrollWidth <= box.clientWidth")
    tab.click("[data-sort=year]")
    shown(tab).to_have_text([SAILS, KITES, OARS, BALLOONS])


def test_the_ways_to_sort_keep_to_one_line_on_a_phone(few, tab):
    tab.set_viewport_size({"width": 280, "height": 800})
    tab.goto(table_of(few))
    shown(tab).to_have_text(TITLES)
    assert len({button.bounding_box()["y"] for button in tab.locator("[data-sort]:visible").all()}) == 1
    assert tab.evaluate("document.documentElement.scrollWidth") <= 280


def test_closing_search_leaves_the_place_and_the_focus(many, tab):
    tab.goto(table_of(many, "?year=2019"))
    box = tab.get_by_label("Pick Paper 151", exact=True)
    box.focus()
    top = tab.evaluate("scrollY")
    tab.keyboard.press("/")
    expect(tab.locator("dialog input")).to_be_focused()
    tab.keyboard.press("Escape")
    expect(tab).to_have_url(table_of(many, "?year=2019"))
    expect(box).to_be_focused()
    assert tab.evaluate("scrollY") == top > 0


def test_a_page_loads_only_the_rows_that_it_needs(many, tab):
    loaded = []
    tab.on("request", lambda request: loaded.extend(re.findall(r"data/papers/(\d+)\.js", request.url)))
    tab.goto(table_of(many))
    expect(tab.locator("[name=year] option")).to_have_text(["Any", "2019 (225)", "2018 (225)"])
    tab.click(".pager a:text('5')")
    shown(tab).to_have_count(50)
    assert loaded == ["0", "4"]
    tab.click("[data-sort=year]")
    expect(tab.locator(".papers .title").last).to_have_text("Paper 200")
    assert sorted(loaded) == ["0", "1", "4"]
    loaded.clear()
    tab.goto(f"{many.folder.as_uri()}/compare.html?p=A251,{many.papers[449]['key']}")
    tab.get_by_label("Add a paper").fill("paper 123")
    tab.keyboard.press("Enter")
    expect(tab.locator("thead .title")).to_have_text(["Paper 251", "Paper 450", "Paper 123"])
    assert sorted(loaded) == ["1", "2", "4"]


@pytest.mark.slow
def test_a_large_table_loads_only_the_columns_that_it_goes_by(site_of, tab):
    rows = (f"| Kite {at * 7 % 2101} | Ann Roe{'xy'[at % 2]} | ICCV {2018 + at % 2} |\n" for at in range(2101))
    index = "# Wind\n\n| Title | Authors | Venue |\n|---|---|---|\n" + "".join(rows)
    site = site_of({"README.md": index, "notes.toml": 'reading_list = "all"'})
    loaded = []
    tab.on("request", lambda request: loaded.append(site.folder / request.url.partition("/x/")[2].partition("?")[0]))
    with hosted(site.folder, "/x/") as served:
        tab.goto(f"{served}papers.html?sort=-title&year=2019")
        expect(tab.locator(".status")).to_have_text("1,050 of 2,101 papers")
        expect(tab.locator(".papers .title").first).to_have_text("Kite 2093")
        text = "".join(file.read_text(encoding="utf-8") for file in loaded if file.parent.name == "papers")
        assert text.count("Ann Roey") <= 505
        tab.focus("[name=author]")
        expect(tab.locator("#notes-authors option")).to_have_text(["Ann Roey (1,050)"])
        with tab.expect_download() as download:
            tab.click(".download-csv")
        assert download.value.path().read_text(encoding="utf-8").count('"Ann Roey","ICCV","2019"') == 1050
        tab.goto(f'{served}papers.html?q="ann roex"')
        expect(tab.locator(".status")).to_have_text("1,051 of 2,101 papers")


@pytest.mark.slow
def test_one_of_very_many_tags_is_found_without_loading_the_rest(site_of, tab):
    tags = [f"gust {at}, {'high wind' if at % 3 == 0 else 'wind high'}" for at in range(2101)]
    rows = (f"| Kite {at} | ICCV 2019 | {each} |\n" for at, each in enumerate(tags))
    index = "# Air\n\n| Title | Venue | Tags |\n|---|---|---|\n" + "".join(rows)
    site = site_of({"README.md": index, "notes.toml": 'reading_list = "all"'})
    loaded = []
    tab.on("request", lambda request: loaded.append(site.folder / request.url.partition("/x/")[2].partition("?")[0]))
    with hosted(site.folder, "/x/") as served:
        for query, count in {"tag=High-Wind&sort=title": 701, "tag=gust 7": 1, 'q="gust 2000"': 1}.items():
            tab.goto(f"{served}papers.html?{query}")
            expect(tab.locator(".status")).to_have_text(f"{count} of 2,101 papers")
        assert not any('"gust 1500"' in file.read_text(encoding="utf-8") for file in loaded if file.suffix == ".js")
        for query, count in {"tag=gust 210": 1, "tag=ust 210": 2, 'q="high wind"': 701}.items():
            tab.goto(f"{served}papers.html?{query}")
            expect(tab.locator(".status")).to_have_text(f"{count} of 2,101 papers")


def test_rows_that_fail_to_load_are_asked_for_again(many, tab):
    with hosted(many.folder) as served:
        tab.goto(served + "papers.html")
        tab.route("**/papers/1.js", lambda route: route.abort(), times=1)
        tab.select_option("[name=year]", "2019")
        expect(tab.locator(".status")).to_contain_text("could not be loaded")
        tab.select_option("[name=year]", "2018")
        expect(tab.locator(".status")).to_have_text("225 of 450 papers")
