"""Each way of writing an index, and the catalogue that it must give."""

import pytest

ARXIV = "https://arxiv.org/abs/1901.00010"
NOTE = "Kites fly well in a steady wind.\n"


def only(site):
    (paper,) = site.papers
    return paper


def picked(paper, expected):
    return {name: paper[name] for name in expected}


CITATIONS = [
    ('Roe, Ann. "Fast Kites." Journal of Kites. 2020. arXiv:2001.00001.', ["Ann Roe"], "Journal of Kites", 2020),
    ('Roe, Ann, et al. "Fast Kites." Proceedings of ICCV. 2019.', ["Ann Roe"], "ICCV", 2019),
    ("Ann Roe, Bo Li. Fast Kites. arXiv:1901.00010.", ["Ann Roe", "Bo Li"], "arXiv", 2019),
    ("Ann Roe and Bo Li. Fast Kites EMNLP2015.", ["Ann Roe", "Bo Li"], "EMNLP", 2015),
    (
        "A. B. Roe, B. Li and C. van Kim. Fast Kites. In CVPR, pages 2001–2010, 2017.",
        ["A. B. Roe", "B. Li", "C. van Kim"],
        "CVPR",
        2017,
    ),
    (
        "Roe, A., & Li, B. (2018). Fast Kites. Journal of Wind, 12(3), 1-9.",
        ["A. Roe", "B. Li"],
        "Journal of Wind",
        2018,
    ),
    ("Roe, A., Li, B.: Fast Kites. In: ECCV (2020)", ["A. Roe", "B. Li"], "ECCV", 2020),
    ("Ann Roe and Bo Li. 2021. Fast Kites. In Proceedings of NAACL.", ["Ann Roe", "Bo Li"], "NAACL", 2021),
    ("Ann Roe. Fast Kites. ICML 2016.", ["Ann Roe"], "ICML", 2016),
    ("A. Roe and B. Li, “Fast Kites,” in Proc. ICASSP, 2014.", ["A. Roe", "B. Li"], "ICASSP", 2014),
    ("Fast Kites. Ann Roe, Bo Li. ICLR 2022.", ["Ann Roe", "Bo Li"], "ICLR", 2022),
    ("**Fast Kites** (2016), A. Roe et al.", ["A. Roe"], None, 2016),
    ("Fast Kites, NeurIPS'19", [], "NeurIPS", 2019),
    ("Fast Kites, ICML 2019 (4)", [], "ICML", 2019),
    ("Fast Kites, ICML Workshop 2019", [], "ICML Workshop", 2019),
    ("Fast Kites, arXiv (2)", [], "arXiv", None),
    ("*Fast Kites* (Feb 2017)", [], None, 2017),
    ("【CVPR2019】Fast Kites", [], "CVPR", 2019),
    ("2019-ICCV-Fast Kites", [], "ICCV", 2019),
    ("Ann Roe et al., Fast Kites, CVPR 2019", ["Ann Roe"], "CVPR", 2019),
    ("[7] Ann Roe, Bo Li. Fast Kites. ICCV 2019.", ["Ann Roe", "Bo Li"], "ICCV", 2019),
    ("Roe A, Li B. Fast Kites[J]. Wind Letters, 2018, 12(3): 1-9.", ["Roe A", "Li B"], "Wind Letters", 2018),
    ("Roe A, et al. Fast Kites[C]//Proceedings of ECCV. 2018: 1-9.", ["Roe A"], "ECCV", 2018),
    ("Fast Kites, arXiv 2019 (3)", [], "arXiv", 2019),
    ("Fast Kites, accepted at CVPR 2019", [], "CVPR", 2019),
    ("Fast Kites, Technical Report, 1994", [], "Technical Report", 1994),
    ("Fast Kites, Roe et al, OpenAI, NIPS 2017", ["Roe"], "NeurIPS", 2017),
    ("Fast Kites by Ann Roe and Bo Li, ICLR 2018", ["Ann Roe", "Bo Li"], "ICLR", 2018),
    ("Fast Kites", [], None, None),
]


@pytest.mark.parametrize(("citation", "authors", "venue", "year"), CITATIONS)
def test_a_citation_is_taken_apart(site_of, citation, authors, venue, year):
    paper = only(site_of({"readme.md": f"### [B] Tracking\n\t2).{citation}\n"}))
    expected = {
        "id": "B2",
        "title": "Fast Kites",
        "authors": authors,
        "venue": venue,
        "year": year,
        "categories": ["Tracking"],
    }
    assert picked(paper, expected) == expected
    assert paper["et_al"] == ("et al" in citation)
    assert paper["source"] is None


@pytest.mark.parametrize(
    "written",
    [
        "Kites, Strings and Wind. A View From Below",
        "Deep Kites. Shallow Strings",
        "Accurate, Large Kites: Flying in an Hour",
        "Roe's law, and Li's",
        "Roe et al. (2019) found that kites fly",
    ],
)
def test_a_citation_whose_parts_are_unclear_stays_as_written(site_of, written):
    paper = only(site_of({"readme.md": f"### [A] Wind\n1). {written}\n"}))
    assert (paper["title"], paper["authors"]) == (written, [])


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("[Steering Kites by Pulling Strings, ICLR 2018 (1)](URL)", "Steering Kites by Pulling Strings"),
        ("[A tutorial at CVPR 2019](URL)", "A tutorial at CVPR 2019"),
        ("- [Fast Kites](URL)", "Fast Kites"),
        ("- Fast Kites [[paper](URL)]", "Fast Kites"),
        ("[Fast Kites](URL) [Real Time, Low Power]", "Fast Kites"),
        ("[Fast Kites](URL) (Real Time, Low Power)", "Fast Kites"),
        ("16/12/13, Roe: [Fast Kites](URL). Too fast for me.", "Fast Kites"),
    ],
)
def test_an_entry_has_a_clean_and_whole_title_and_no_false_author(site_of, written, title):
    paper = only(site_of({"readme.md": f"## Wind\n\n- {written.replace('URL', ARXIV)}\n"}))
    assert (paper["title"], paper["authors"]) == (title, [])


@pytest.mark.parametrize(
    "dates",
    [
        {"2002": None, "1912": None, "2018 May": "2018-05"},
        {"09.08.2021 - 15.08.2021": "2021-08-09", "01.11.2021 - 07.11.2021": "2021-11-01"},
        {"Aug 9-15, 2021": "2021-08-09", "Dec 27 - Jan 2, 2022": "2021-12-27", "2021-03-01 ~ 2021-03-07": "2021-03-01"},
    ],
)
def test_headings_give_reading_dates(site_of, dates):
    index = "".join(f"## {heading}\n\n- [Kites {at}]({at}.md)\n\n" for at, heading in enumerate(dates))
    site = site_of({"readme.md": f"# Wind\n\n{index}"} | {f"{at}.md": NOTE for at in range(len(dates))})
    assert [site.paper(f"{at}.md")["date"] for at in range(len(dates))] == list(dates.values())
    assert site.catalogue["categories"] == []


def test_a_lettered_entry_joins_the_note_with_its_id(site_of):
    site = site_of(
        {
            "readme.md": '# Wind\n### [B] Tracking\n\t1). Bo Li, Cy Kim. Slow Gliders. ICML 2018.\n\t2). Roe, Ann. "Fast Kites." ICCV. 2019.\n',
            "x.md": "---\nid: B2\n---\n" + NOTE,
        }
    )
    assert [(paper["id"], paper["source"]) for paper in site.papers] == [("B1", None), ("B2", "x.md")]
    assert site.paper("x.md")["title"] == "Fast Kites"
    assert site.catalogue["categories"][0] | {"parent": None} == {
        "code": "B",
        "name": "Tracking",
        "url": "category/tracking.html",
        "parent": None,
    }


def test_an_id_that_has_shifted_does_not_join_the_wrong_paper(site_of):
    site = site_of(
        {
            "readme.md": "### [A] Wind\n1. Slow Gliders over Warm Hills\n2. Fast Kites in Cold Valleys\n",
            "x.md": "---\nid: A1\ntitle: Fast Kites in Cold Valleys\n---\n",
        }
    )
    assert [paper["source"] for paper in site.papers] == [None, "x.md"]


LINKED = [
    (f"- [Fast Kites](notes/k.md) [[arXiv]({ARXIV})] [[code](https://example.org/c)]", {"arxiv": "1901.00010"}),
    (
        f"- [Fast Kites]({ARXIV}) [[Notes](notes/k.md)] <kbd>ICCV 2019</kbd> [wind, string]",
        {"venue": "ICCV", "year": 2019, "tags": ["wind", "string"]},
    ),
    ("* **`TRACKING`** [Fast Kites](notes/k.md)", {"tags": ["TRACKING"]}),
    ("* **`CVPR 2020`** [Fast Kites](notes/k.md)", {"venue": "CVPR", "year": 2020, "tags": []}),
    (
        "- [Fast Kites](https://github.com/me/papers/blob/master/notes/k.md), ICML 2019 (4)",
        {"venue": "ICML", "year": 2019},
    ),
    (
        "2019\n\n- [Fast Kites](notes/k.md)\n  - Ann Roe, Bo Li, ICCV 2019",
        {"authors": ["Ann Roe", "Bo Li"], "venue": "ICCV", "categories": []},
    ),
    (
        "- [Fast Kites](notes/k.md)\n  - Authors: Ann Roe\n  - Venue: Journal of Wind",
        {"authors": ["Ann Roe"], "venue": "Journal of Wind"},
    ),
    (
        "| Title | Venue | Notes |\n|---|---|---|\n| Fast Kites | ICCV 2019 | [notes](notes/k.md) |",
        {"venue": "ICCV", "year": 2019},
    ),
    (
        f"|Year|Title|Paper|\n|-|-|-|\n|2017|[Fast Kites](notes/k.md)|[pdf]({ARXIV})|",
        {"year": 2017, "arxiv": "1901.00010"},
    ),
    ("**[Fast Kites](notes/k.md)**\n\n:   A short account.", {}),
    ("## Wind\n### [Fast Kites](notes/k.md)\n- Authors: Ann Roe", {"authors": ["Ann Roe"], "categories": ["Wind"]}),
    ("- [x] [Fast Kites][k]\n\n[k]: notes/k.md", {"tags": []}),
    ("- [[k|Fast Kites]]", {}),
    ('<ul>\n<li><a href="notes/k.md">Fast Kites</a></li>\n</ul>', {}),
    (f"- Fast Kites [[paper]]({ARXIV}) [[summary]](/notes/k)", {"link": ARXIV}),
    ("- Wind\n  - Steady\n    - [Fast Kites](notes/k.md)", {"categories": ["Wind", "Steady"]}),
    ("- #### Fast Kites [[Review](notes/k.md)]\n  - Ann Roe, Bo Li, **ICML May 2024**", {"venue": "ICML"}),
    ("- [Fast Kites](notes/k.md)\n  - Ann Roe, Bo Li **ACL-2019**", {"authors": ["Ann Roe", "Bo Li"], "year": 2019}),
    ("- [Fast Kites](notes/k.md), WINDCON 2016 (4)", {"venue": "WINDCON", "year": 2016}),
    ("- [Fast Kites](notes/k.md) [[ICML](https://a.org/k.pdf)]", {"venue": "ICML"}),
    ("- [[ICCV 2019] Fast Kites](notes/k.md)", {"venue": "ICCV"}),
    ("- Fast Kites | **[ICCV' 19]** | [notes](notes/k.md)", {"venue": "ICCV", "year": 2019}),
    ("- Fast Kites [[code1](https://a.org), [code2](https://b.org)] [[notes](notes/k.md)]", {"tags": []}),
    (f"- Fast Kites [PDF]({ARXIV}) - [short summary](notes/k.md)", {"arxiv": "1901.00010"}),
    (f"- [Fast Kites]({ARXIV}) → [read more](notes/k.md)", {}),
    ('- Roe, Ann, and Bo Li. "[Fast Kites](notes/k.md)." ICCV (2019).', {"venue": "ICCV"}),
    ("1.Fast Kites [[笔记](notes/k.md)]", {}),
    ("- 2019-07-03: Fast Kites [[notes](notes/k.md)]", {"date": "2019-07-03"}),
    ("- :star: Fast Kites [[notes](notes/k.md)]", {}),
    ("<h2>Wind</h2>\n\n- [Fast Kites](notes/k.md)", {"categories": ["Wind"]}),
    ("## Papers sorted by task\n### Wind\n- [Fast Kites](notes/k.md)", {"categories": ["Wind"]}),
    ("## ICCV 2019\n- [Fast Kites](notes/k.md)", {"venue": "ICCV", "year": 2019}),
    ("## 2019\n### March\n- [Fast Kites](notes/k.md)", {"date": "2019-03", "categories": []}),
    ("## 21.08\n- [Fast Kites](notes/k.md)", {"date": "2021-08", "categories": []}),
    ("*08 / 2019*\n- [Fast Kites](notes/k.md)", {"date": "2019-08", "categories": []}),
    ("- [Fast Kites](notes/k.md)\n  - Wind Estimation, Gust Prediction", {"authors": []}),
    ("- [Fast Kites](notes/k.md), Windward Research, Gust Labs, 2019", {"authors": []}),
    ("- [Fast Kites](notes/k.md)：风力，检测，跟踪", {"authors": []}),
    ("- [Fast Kites](notes/k.md)：张三，李四", {"authors": ["张三", "李四"]}),
    ("- [Fast Kites](notes/k.md) - COCO 2017", {"venue": None}),
    ("- [Fast Kites](notes/k.md)：方法，高效", {"authors": []}),
    ("## ICCV 2019\n- [Fast Kites](notes/k.md) (2017)", {"venue": None, "year": 2017}),
    (f"## Strong Wind\n[paper]({ARXIV})\n\n- [Fast Kites](notes/k.md)", {"categories": ["Strong Wind"]}),
    ("- Roe et al. 2019, [Fast Kites](notes/k.md)", {}),
]


@pytest.mark.parametrize(("entry", "expected"), LINKED)
def test_an_entry_joins_the_note_that_it_links_to(site_of, entry, expected):
    site = site_of({"README.md": f"# Papers on wind\n\n{entry}\n", "notes/k.md": NOTE})
    expected = {"title": "Fast Kites", "source": "notes/k.md", **expected}
    assert picked(only(site), expected) == expected
    assert site.dead_links() == []
    assert site.stderr == ""


def test_an_entrys_links_and_remarks_are_kept(site_of):
    entry = "- [Kites (2019)](k.md) [[code](https://example.org/c)] [[slides](talk.pdf)] — worth a second look"
    site = site_of({"README.md": entry, "k.md": "# On Flying Things\n", "talk.pdf": "%PDF"})
    for address, selector in (("index.html", ".row a"), ("k.html", ".buttons a")):
        assert {"https://example.org/c", "talk.pdf"} <= {
            link.attributes["href"] for link in site.page(address).css(selector)
        }
    assert "Kites" in site.texts("index.html", ".row")[0]
    assert "worth a second look" in site.texts("index.html", ".row")[0]


def test_an_unlinked_entry_joins_by_title_only_when_one_note_matches(site_of):
    site = site_of(
        {
            "README.md": "1. [viewed] 2019 Fast Kites\n2. 2018 Slow Gliders\n3. 2017 Fast Kites Revisited\n",
            "a.md": "# Fast kites\n",
            "b.md": "# Slow Gliders\n",
            "c.md": "# Slow gliders\n",
        }
    )
    assert picked(site.papers[0], ["source", "year", "tags"]) == {"source": "a.md", "year": 2019, "tags": ["viewed"]}
    assert [site.paper(name)["year"] for name in ("b.md", "c.md")] == [None, None]


def test_a_link_into_another_repository_stays_there(site_of):
    site = site_of({"README.md": "See [theirs](https://github.com/them/x/blob/main/README.md).", "k.md": NOTE})
    assert site.prose("index.html").css_first("a").attributes["href"].startswith("https://github.com/them")


def test_details_and_headings_nest(site_of):
    site = site_of(
        {
            "README.md": """
            # Wind
            ## All papers
            <details><summary>🪁 Flight</summary>
            <details>
            <summary>Tethered</summary>

            - [Fast Kites](k.md)
            </details>

            - [Slow Gliders](g.md)
            </details>
            <details><summary>Sailing</summary></details>

            ## Weather
            ### Storms
            - [Fast Kites](k.md)
            """,
            "k.md": NOTE,
            "g.md": NOTE,
        }
    )
    assert [(each["parent"], each["name"]) for each in site.catalogue["categories"]] == [
        (None, "Flight"),
        ("Flight", "Tethered"),
        (None, "Sailing"),
        (None, "Weather"),
        ("Weather", "Storms"),
    ]
    assert [paper["categories"] for paper in site.papers] == [["Flight", "Tethered", "Weather", "Storms"], ["Flight"]]


def test_dated_headings_are_a_timeline_and_not_categories(site_of):
    site = site_of(
        {
            "README.md": f"[Jump](#2018-02)\n\n## Added 2018/10/01:\n- [Fast Kites](k.md)\n#### 2018-02 (a cold month)\n- Slow Gliders [[arXiv]({ARXIV})]\n".replace(
                "#2018-02)", "#added-20181001)"
            ),
            "k.md": "---\ncategory: Wind\n---\n",
        }
    )
    assert [(paper["date"], paper["categories"]) for paper in site.papers] == [
        ("2018-10-01", ["Wind"]),
        ("2018-02", []),
    ]
    assert site.texts("timeline.html", ".group h2") == ["October 2018", "February 2018"]
    assert site.texts("index.html", ".lists header") == ["Added 2018/10/01:", "2018-02 (a cold month)"]
    assert site.prose("index.html").css_first("a").attributes["href"] == "#added-20181001"
    assert site.dead_links() == []


def test_sub_indexes_give_categories(site_of):
    site = site_of(
        {
            "README.md": "# Wind\n- [Things that fly](flying.md)\n- [Boats](boats/)\n",
            "flying.md": f"# Flight\n- [Fast Kites](k.md)\n- [Slow Gliders]({ARXIV})\n",
            "boats/README.md": "# Sailing\n## Small\n- [Dinghies](d.md)\n",
            "k.md": NOTE,
            "boats/d.md": NOTE,
        }
    )
    assert {paper["title"]: paper["categories"] for paper in site.papers} == {
        "Fast Kites": ["Flight"],
        "Slow Gliders": ["Flight"],
        "Dinghies": ["Sailing", "Small"],
    }
    assert site.has("flying.html")
    assert site.has("boats/index.html")


def test_without_a_readme_folders_give_categories_and_venues(site_of):
    site = site_of(
        {
            "notes/ICCV2019/object_tracking/k.md": NOTE,
            "notes/CVPR 2020/object_tracking/g.md": NOTE,
            "notes/depth/d.md": f"Authors: Ann Roe, Bo Li\n\n{NOTE}",
        }
    )
    assert sorted((paper["categories"], paper["venue"] or "", paper["year"]) for paper in site.papers) == [
        (["Depth"], "", None),
        (["Object tracking"], "CVPR", 2020),
        (["Object tracking"], "ICCV", 2019),
    ]


def test_what_is_not_an_entry_stays_on_the_home_page(site_of):
    site = site_of(
        {
            "README.md": """
            # Wind

            An opening remark.

            ## Contents
            - [About me](#about-me)
            - [Flight](#flight)

            ## About me
            I like breezes.

            ## Blog posts
            - [Why I fly things](https://blog.example.org/why)
            - [A windless week](https://blog.example.org/calm)

            ## Flight
            Things that leave the ground.

            - [Fast Kites](k.md)

            A closing thought.

            ## Thanks
            To the weather.
            """,
            "k.md": NOTE,
        }
    )
    assert [paper["title"] for paper in site.papers] == ["Fast Kites"]
    home = site.page("index.html").css_first("article").text()
    for kept in (
        "opening remark",
        "About me",
        "breezes",
        "windless week",
        "leave the ground",
        "closing thought",
        "the weather",
    ):
        assert kept in home
    assert home.count("Fast Kites") == 1
    assert site.dead_links() == []


def test_unread_unlisted_and_twice_listed_papers(site_of):
    site = site_of(
        {
            "README.md": f"## Air\n- [Slow Gliders]({ARXIV})\n## Hills\n- [Slow gliders]({ARXIV}v2)\n",
            "k.md": "# Fast Kites\n\nQuick.",
        }
    )
    assert [(paper["source"], paper["categories"]) for paper in site.papers] == [(None, ["Air", "Hills"]), ("k.md", [])]
    assert "1 of 2 papers has a note" in site.read("index.html")
    assert "No note yet" in site.texts("index.html", ".row.unread")[0]
    assert site.texts("index.html", ".row.read .title") == ["Fast Kites"]


def test_a_books_summary_is_an_index(site_of):
    summary = "# Summary\n\n## Flight\n- [Fast Kites](k.md)\n- [Slow Gliders](g.md)\n"
    site = site_of({"README.md": "# Wind", "SUMMARY.md": summary, "k.md": NOTE, "g.md": NOTE})
    assert [(paper["source"], paper["categories"]) for paper in site.papers] == [
        ("k.md", ["Flight"]),
        ("g.md", ["Flight"]),
    ]


def test_plain_pages_are_not_papers(site_of):
    site = site_of(
        {
            "about.md": "---\ntype: page\n---\n# About\nHello.",
            "list.md": "# Favourites\n- [Fast Kites](k.md)\n- [Slow Gliders](g.md)\n",
            "README.md": "# Wind\n",
            "404.md": "# Page not found",
            "k.md": NOTE,
            "g.md": NOTE,
            "numbered/404.md": NOTE,
        }
    )
    assert {paper["source"] for paper in site.papers} == {"g.md", "k.md", "numbered/404.md"}
    assert site.texts("index.html", ".page-list a") == ["About", "Favourites"]


def test_a_button_with_an_unusual_label_is_not_the_title(site_of):
    assert only(site_of({"README.md": f"- Fast Kites [PDF]({ARXIV}) - [not written yet]()"}))["title"] == "Fast Kites"


def test_news_and_a_biography_are_not_papers_though_they_name_venues(site_of):
    site = site_of({"README.md": "# Wind\n## News\n- Added ten notes, ICLR 2024\n## About me\n- Reviewer, ICML 2020\n"})
    assert site.papers == []
    assert "Added ten notes, ICLR 2024" in site.read("index.html")


def test_a_months_folder_under_a_year_is_no_category(site_of):
    site = site_of({"2012/december/k.md": NOTE, "2013/wind/g.md": NOTE})
    assert [paper["categories"] for paper in site.papers] == [[], ["Wind"]]


def test_numbered_lines_are_entries_unless_the_text_cites_them(site_of):
    listed = "[1] Ann Roe. Slow Gliders. ICML 2018. https://a.org\n\n[2] Bo Li. Red Boats. ICML 2019. https://b.org\n"
    site = site_of(
        {"README.md": listed, "k.md": f"# Fast Kites\n\nSee [1].\n\n{listed}[3] Cy Kim. Tall Masts. ICML 2017."}
    )
    assert [paper["title"] for paper in site.papers] == ["Slow Gliders", "Red Boats", "Fast Kites"]


@pytest.mark.parametrize("written", [" ([Jo](URL))", "([Jo](URL))", " [[summary](URL)]"])
def test_an_entry_with_only_a_summary_elsewhere_is_a_read_paper(site_of, written):
    summary = "https://jo.notion.site/Fast-1"
    site = site_of({"readme.md": f"# Wind\n\n- Fast Kites in the Wind{written.replace('URL', summary)}\n"})
    assert (only(site)["title"], only(site)["read"]) == ("Fast Kites in the Wind", True)
    assert site.page("index.html").css(f'a[href="{summary}"]')


def test_a_link_to_a_site_in_brackets_makes_no_paper(site_of):
    listed = "- Tying a Bridle ([Medium](https://medium.com/a))\n- Kite Shop Online ([Jo](https://kites.example/a))\n"
    assert site_of({"readme.md": f"# Wind\n\n{listed}"}).papers == []


def test_an_entry_finds_its_note_by_the_address_of_its_page(site_of):
    entry = f"1. Fast Kites [[paper]({ARXIV})] [[notes](./u/w.html)]\n"
    assert only(site_of({"readme.md": entry, "u/w.md": f"# Wind Learning\n\n{NOTE}"}))["source"] == "u/w.md"


def test_papers_that_share_a_file_by_its_sections_stay_apart(site_of):
    site = site_of(
        {
            "readme.md": f"1. Fast Kites [[paper]({ARXIV})] [[notes](air.md#fast)]\n"
            f"2. Slow Gliders [[paper]({ARXIV[:-1]}1)] [[notes](air.md#slow)]\n",
            "air.md": f"# Things in the Air\n\n## Fast\n\n{NOTE}\n## Slow\n\n{NOTE}",
        }
    )
    assert [(paper["title"], paper["read"]) for paper in site.papers] == [("Fast Kites", True), ("Slow Gliders", True)]
    assert site.page("index.html").css('a[href="air.html#slow"]')


def test_a_note_in_html_stays_a_link(site_of):
    site = site_of({"readme.md": f"1. Fast Kites [[paper]({ARXIV})] [[notes](w.html)]\n", "w.html": "<p>Wind"})
    assert only(site)["read"]
    assert site.dead_links() == []


def test_a_heading_that_only_says_notes_is_no_title(site_of):
    assert only(site_of({"Fast Kites.md": f"# Reading Notes\n\n{NOTE}"}))["title"] == "Fast Kites"


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ("## Wind\n\n- [Fast Kites](k.md)", "## Sea\n\n- [Wide Hulls](h.md)"),
        ("## Wind\n\n- [Fast Kites][k]", "## Sea\n\n- [Wide Hulls](h.md)\n\n[k]: k.md"),
        (
            "## Wind\n\n- [Fast Kites](k.md)\n\n```sh",
            "# Fire\n\n- [Fast Kites](k.md)\n```\n## Sea\n- [Wide Hulls](h.md)",
        ),
    ],
)
def test_a_long_index_is_read_as_one_text(site_of, above, below):
    site = site_of({"readme.md": f"# Mine\n\n{above}\n\n{'风筝在飞。' * 200}\n\n{below}", "k.md": NOTE, "h.md": NOTE})
    assert [site.paper(path)["categories"] for path in ("k.md", "h.md")] == [["Wind"], ["Sea"]]
