"""The home page is the readme, whole and in its own order, and so is the page of every other index."""

import pytest
from support import png, run

ARXIV = "https://arxiv.org/abs/1901.00010"
NOTE = "# Fast Kites\n\nKites fly well in a steady wind.\n"
TWO_ROWS = f"- [Slow Gliders]({ARXIV[:-1]}1)\n- [Wide Hulls]({ARXIV[:-1]}2)\n"


def text_of(site, address="index.html"):
    return site.texts(address, "article")[0]


def is_in_order(text, *pieces):
    places = [text.index(piece) for piece in pieces]
    return places == sorted(places)


def titles(site):
    return [paper["title"] for paper in site.papers]


def test_a_readme_that_lists_nothing_comes_before_the_notes(site_of):
    site = site_of({"README.md": "# Wind\n\n## Introduction\n\nWhy I read these.\n", "k.md": NOTE})
    assert is_in_order(text_of(site), "Introduction", "Why I read these.", "1 paper", "Fast Kites")


@pytest.mark.parametrize("engine", ["github", "python-markdown"])
def test_the_overview_comes_before_the_first_list_and_unlisted_notes_come_last(site_of, engine):
    readme = f"# Wind\n\n## About\n\nMine.\n\n## Air\n\nLight things.\n\n{TWO_ROWS}\n## Thanks\n\nTo the weather.\n"
    site = site_of({"README.md": readme, "k.md": NOTE, "notes.toml": f'markdown = "{engine}"'})
    pieces = ["About", "Mine.", "1 of 3 papers", "Light things.", "Slow Gliders", "To the weather.", "Fast Kites"]
    assert is_in_order(text_of(site), *pieces)
    assert site.texts("index.html", ".lists .row .title") == ["Slow Gliders", "Wide Hulls"]
    assert site.page("index.html").css_first("#air a").attributes["href"] == "category/air.html"


def test_each_label_stays_above_its_list(site_of):
    readme = f"# Wind\n\nWeek 1, (30/10/2018):\n\n- [Fast Kites](k.md)\n\nWeek 2, (06/11/2018):\n\n{TWO_ROWS}"
    text = site_of({"README.md": readme, "k.md": NOTE}).texts("index.html", ".lists")[0]
    assert is_in_order(text, "Week 1, (30/10/2018):", "Fast Kites", "Week 2, (06/11/2018):", "Slow Gliders")


@pytest.mark.parametrize("title", ["Fast Kites", f"[Fast Kites]({ARXIV})"])
def test_a_dated_entry_shows_its_title_once(site_of, title):
    site = site_of({"README.md": f"# Wind\n\n- (2022.05) {title} - [summary](k.md)\n", "k.md": NOTE})
    assert titles(site) == ["Fast Kites"]
    assert (text_of(site).count("Fast Kites"), text_of(site).count("2022.05")) == (1, 1)
    assert site.page("index.html").css('article a[href="k.html"]')


def test_a_typed_entry_leads_to_the_note_that_it_found_by_its_arxiv_id(site_of):
    readme = f"- [x] [Kites]({ARXIV})\n"
    site = site_of({"README.md": readme, "k.md": f"---\narxiv: 1901.00010\n---\n{NOTE}"})
    assert [link.attributes["href"] for link in site.page("index.html").css("article li a")] == [ARXIV, "k.html"]


def test_a_row_has_every_link_of_its_entry(site_of):
    entry = f"- [Fast Kites]({ARXIV}) [[Notes](k.md)] [[code](https://example.org/c)] <kbd>ICCV 2019</kbd> [wind]"
    site = site_of({"README.md": entry, "k.md": NOTE})
    links = [(link.text(), link.attributes["href"]) for link in site.page("index.html").css(".row a")]
    assert links == [("Fast Kites", "k.html"), ("arXiv", ARXIV), ("Notes", "k.html"), ("code", "https://example.org/c")]
    assert site.texts("index.html", ".row .meta span") == ["ICCV 2019", "wind"]


@pytest.mark.parametrize(
    ("entry", "kept"),
    [
        ("[Fast Kites](k.md) ![at dusk](d.png)", "img"),
        ("[x] [Fast Kites](k.md)", "input"),
        ("~~[Fast Kites](k.md)~~", "del"),
        ("[Fast Kites](k.md), which is [like this](https://example.org/a) but quicker", 'a[href$="/a"]'),
        ("[Fast Kites](k.md)\n  - It is quick.\n  - It is also cheap.", "li + li"),
        ("**Fast Kites** <sup>[#01](a.pdf)</sup><sub>2023.08.07</sub>\n  > They fly.", "sub"),
    ],
)
def test_an_entry_that_no_row_can_show_stays_as_typed_among_the_rows(site_of, entry, kept):
    site = site_of({"README.md": f"# Wind\n\n- {entry}\n{TWO_ROWS}", "k.md": NOTE, "d.png": png(), "a.pdf": "%PDF"})
    (typed,) = site.page("index.html").css(".row.typed")
    assert typed.css(kept) and typed.css('a[href="k.html"]')
    assert titles(site) == ["Fast Kites", "Slow Gliders", "Wide Hulls"]
    assert text_of(site).count("Fast Kites") == 1


def test_a_mark_beside_an_entry_is_kept(site_of):
    assert "⭐" in text_of(site_of({"README.md": f"- ⭐ [Fast Kites](k.md)\n{TWO_ROWS}", "k.md": NOTE}))


def test_a_list_that_is_mostly_not_understood_has_no_rows(site_of):
    site = site_of({"README.md": "- [Fast Kites](k.md)\n- Buy string\n- Mend the tail\n", "k.md": NOTE})
    assert site.texts("index.html", ".row") == []
    assert site.texts("index.html", ".lists li") == ["Fast Kites", "Buy string", "Mend the tail"]


def test_a_numbered_list_keeps_its_numbers(site_of):
    site = site_of({"README.md": f"7. [Fast Kites](k.md)\n8. Buy string\n9. [Slow Gliders]({ARXIV})\n", "k.md": NOTE})
    assert site.texts("index.html", ".row > .id") == ["7", "8", "9"]


def test_a_table_stays_one_and_a_publishers_name_is_no_title(site_of):
    table = "| Titel | Quelle |\n|-|-|\n| Schnelle Drachen | [IEEE](https://ieeexplore.ieee.org/document/1) |\n"
    site = site_of({"README.md": table})
    assert site.texts("index.html", "td") == ["Schnelle Drachen", "IEEE"]
    assert "IEEE" not in titles(site)


def test_another_index_has_its_rows_on_its_own_page(site_of):
    index = f"# Air\n\nLight things.\n\n- [Fast Kites](k.md)\n{TWO_ROWS}\nThat is all.\n"
    site = site_of({"README.md": "# Wind\n", "air/README.md": index, "air/k.md": NOTE})
    assert site.texts("air/index.html", ".row .title") == ["Fast Kites", "Slow Gliders", "Wide Hulls"]
    assert is_in_order(text_of(site, "air/index.html"), "Light things.", "Fast Kites", "That is all.")
    assert site.dead_links() == []


COURSE = f"""
    # Wind

    - Lift and Drag
    - [A Talk on Tails](https://example.org/talk)
    - [Slides of Week One](https://example.org/one.pdf)
    - [Slow Gliders]({ARXIV})
    - Ann Roe, Bo Li. Wide Hulls. ICCV 2019.
"""


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("", ["Slow Gliders", "Wide Hulls"]),
        ('reading_list = "none"', []),
        (
            'reading_list = "all"',
            ["Lift and Drag", "A Talk on Tails", "Slides of Week One", "Slow Gliders", "Wide Hulls"],
        ),
    ],
)
def test_an_entry_without_a_note_is_a_paper_only_if_it_cites_one(site_of, setting, expected):
    site = site_of({"README.md": COURSE, "notes.toml": setting})
    assert titles(site) == expected
    assert is_in_order(text_of(site), "Lift and Drag", "A Talk on Tails", "Slides of Week One", "Slow Gliders")


@pytest.mark.parametrize(("above", "count"), [(TWO_ROWS, 3), ("", 0)])
def test_a_pdf_is_a_paper_only_among_papers(site_of, above, count):
    assert len(site_of({"README.md": f"{above}- [Tall Masts](https://example.org/~roe/m.pdf)"}).papers) == count


@pytest.mark.parametrize("link", ["https://example.org/blog/masts/", ""])
def test_a_title_among_papers_stays_as_typed_and_is_asked_about(collection, link):
    title = "Tall Masts for Light Winds"
    site = collection.write({"README.md": f"{TWO_ROWS}- [{title}]({link})"}).build()
    assert titles(site) == ["Slow Gliders", "Wide Hulls"] and site.texts("index.html", ".typed") == [title]
    assert f"{title}  (README.md:3, now only text)" in run("review", collection.folder).output
    assert title in titles(collection.write({"notes.toml": 'reading_list = "all"'}).build())


def test_an_entry_whose_title_would_be_a_fragment_stays_as_typed(site_of):
    entry = '- [**Summary**](k.md): "**Fast Kites**", Roe, Ann, and Bo Li'
    site = site_of({"README.md": f"{TWO_ROWS}{entry}", "k.md": NOTE})
    assert site.texts("index.html", ".typed") == ['Summary: "Fast Kites", Roe, Ann, and Bo Li']


@pytest.mark.parametrize(("column", "count"), [("Paper", 2), ("Title", 0)])
def test_a_column_of_papers_needs_no_links(site_of, column, count):
    names = ["Slow Gliders in Calm Air", "Wide Hulls for Rough Seas"]
    rows = "".join(f"| {name} | It works. |\n" for name in names)
    assert titles(site_of({"README.md": f"# Wind\n\n| {column} | Takeaway |\n|-|-|\n{rows}"})) == names[:count]


def test_a_date_with_no_presenter_is_no_paper_in_a_column_of_papers(site_of):
    rows = "| 2021-02-03 | Slow Gliders in Calm Air | Ann |\n| 2021-02-10 | No meeting this week | |\n"
    site = site_of({"README.md": f"# Club\n\n| Date | Paper | Presenter |\n|-|-|-|\n{rows}"})
    assert titles(site) == ["Slow Gliders in Calm Air"]


@pytest.mark.parametrize(
    "readme",
    [
        f"| Date | Paper | Presenter |\n|-|-|-|\n| 2021-02-03 | [Air]({ARXIV}) | Ann |\n| 2021-02-10 | No meeting | |",
        "# Paper notes\n\nEach has:\n\n- Summary\n- Key points\n",
    ],
)
def test_review_does_not_ask_about_entries_that_are_no_titles(collection, readme):
    output = run("review", collection.write({"README.md": readme, "k.md": NOTE}).folder).output
    assert "Fast Kites" in output and "reading_list" not in output


def test_review_asks_about_titles_that_may_be_papers(collection):
    listed = "- [Slow Gliders in Calm Air]() (4)\n- Wide Hulls for Rough Seas\n"
    collection.write({"README.md": f"# Wind\n\n## Papers I've read\n\n{listed}", "k.md": NOTE})
    assert 'reading_list = "all"' in run("review", collection.folder).output
    assert "Not yet read" not in collection.build().read("index.html")


def test_only_the_author_says_that_a_paper_is_unread(site_of):
    readme = f"# Wind\n\n## Air\n\n- [Fast Kites](k.md)\n- [Tall Masts]({ARXIV})\n\n## To read\n\n{TWO_ROWS}"
    site = site_of({"README.md": readme, "k.md": f"---\nstatus: to-read\n---\n{NOTE}"})
    assert site.texts("index.html", ".state") == ["Not yet read", "No note yet", "Not yet read", "Not yet read"]
    assert [paper["read"] for paper in site.papers] == [False] * 4


def test_an_arxiv_id_beats_a_position_with_a_warning(site_of):
    readme = f"# Wind\n## [B] Sea\n1. [Hulls]({ARXIV[:-1]}2)\n## [C] Air\n1. [Kites]({ARXIV})\n"
    notes = {"k.md": "---\nid: B1\narxiv: 1901.00010\n---\nFly.", "h.md": "---\nid: C1\narxiv: 1901.00012\n---\nSail."}
    site = site_of({"README.md": readme} | notes)
    assert [(paper["source"], paper["categories"]) for paper in site.papers] == [("h.md", ["Sea"]), ("k.md", ["Air"])]
    assert "README.md:5: warning: this entry is C1, but its note k.md has the id B1" in site.stderr


@pytest.mark.parametrize("readme", [{}, {"README.md": "# Wind\n"}])
def test_no_note_is_missing_from_an_index_that_does_not_exist(collection, readme):
    digest = "# Sea\n\n" + "".join(f"## {name}, ICLR 2024\n\nIt floats.\n\n" for name in ("Wide Hulls", "Tall Masts"))
    assert collection.write(readme | {"k.md": NOTE, "sea.md": digest}).problems() == []


def test_a_table_leads_to_a_note_from_its_last_cell(site_of):
    site = site_of({"README.md": "| Title | Year |\n|-|-|\n| Fast Kites | 2019 |\n", "k.md": NOTE})
    assert site.texts("index.html", "td") == ["Fast Kites", "2019 Our note"]


def test_a_plain_page_keeps_a_local_link_of_its_header(site_of):
    site = site_of({"p.md": "---\ntype: page\n---\n# Wind\n\n**Code**: [slides](a.pdf)\n\nText.", "a.pdf": "%PDF"})
    assert site.page("p.html").css('a[href="a.pdf"]')


def test_a_row_keeps_the_typed_name_of_its_venue(site_of):
    site = site_of({"README.md": "- [Fast Kites](k.md) <kbd>NIPS 2017</kbd>", "k.md": NOTE})
    venue = site.page("index.html").css_first(".row .meta span")
    assert (venue.text(), venue.attributes["title"]) == ("NeurIPS 2017", "NIPS")


@pytest.mark.parametrize(
    ("head", "headings"),
    [("# About", ["About"]), ("---\ntitle: Wind\n---\n# My *shelf*", ["My shelf"]), ("# Wind", [])],
)
def test_a_first_heading_that_is_not_the_sites_title_stays(site_of, head, headings):
    site = site_of({"README.md": f"{head}\n\nWhy I read these.\n", "k.md": NOTE})
    assert site.texts("index.html", ".introduction h2") == headings


def test_the_overview_of_a_single_category_shows_its_parts(site_of):
    readme = "# Kites\n\n## Wind\n\n### Low\n\n- [Fast Kites](a.md)\n\n### High\n\n- [Calm Air](b.md)\n"
    site = site_of({"README.md": readme, "a.md": "They fly.", "b.md": "It rests."})
    assert site.texts("index.html", ".overview li > a") == ["Low", "High"]


def test_a_button_without_an_address_keeps_its_word(site_of):
    listed = "- [Fast Kites](https://arxiv.org/abs/1901.00001)\n- Steering Gliders by Their Wings [[arXiv]()]\n"
    assert "Wings [arXiv]" in site_of({"README.md": listed}).texts("index.html", "main")[0].replace("[ ", "[").replace(
        " ]", "]"
    )


def test_two_entries_on_one_paper_keep_their_own_accents(site_of):
    entries = ["Muller et al. (2019) Kites at the Cafe", "Müller et al. (2019) Kites at the Café"]
    rows = site_of({"README.md": "".join(f"- {each}\n" for each in entries)}).texts("index.html", ".row")
    assert [("Müller" in row, "Café" in row) for row in rows] == [(False, False), (True, True)]


def test_a_letter_after_a_citations_year_is_no_title(site_of):
    (paper,) = site_of({"README.md": "- Ann Roe, Bo Li, and Cy Park. 2016a. Steering kites by strings\n"}).papers
    assert (paper["title"], paper["year"]) == ("Steering kites by strings", 2016)


@pytest.mark.parametrize("place", ["arXiv preprint arXiv:1901.00010 (2019).", "Trends in wind sciences (2019)."])
def test_an_entry_keeps_both_of_its_brackets_and_quotation_marks(site_of, place):
    site = site_of({"README.md": f'- Roe, Ann, and Bo Li. "[Fast Kites](k.md)." {place}\n', "k.md": "Good."})
    (shown,) = site.texts("index.html", "article")
    assert "Fast Kites" in shown and shown.count("(") == shown.count(")") and shown.count('"') in (0, 2)
