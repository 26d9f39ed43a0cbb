"""What a single note leaves open, and its collection settles."""

import pytest

NAMES = ["Fast Kites", "Slow Gliders", "Calm Air", "Long Strings", "Red Sails", "Tall Masts"]


def test_a_blogs_author_is_the_notes_writer(site_of):
    writers = ["李雷"] * 5 + ["Bo Li"]
    site = site_of(
        {f"{at}.md": f"---\ntitle: {NAMES[at]}\nauthor: {name}\n---\nGood." for at, name in enumerate(writers)}
    )
    assert [paper["authors"] for paper in site.papers] == [[]] * 6
    assert "李雷" in site.read("0.html") and "李雷" not in site.read("papers.bib")


def test_one_scholar_may_have_written_several_of_the_papers(site_of):
    files = {f"{at}.md": f"---\ntitle: {NAMES[at]}\nauthor: Ann Roe\nyear: 199{at}\n---\nGood." for at in range(3)}
    assert [paper["authors"] for paper in site_of(files).papers] == [["Ann Roe"]] * 3


@pytest.mark.parametrize("heading", [2019, 2021])
def test_a_year_alone_over_papers_is_no_reading_date(site_of, heading):
    readme = f"# Wind\n## Air\n### {heading}\n" + "".join(f"- {name}, ICCV 2019\n" for name in NAMES)
    assert {(paper["year"], paper["date"]) for paper in site_of({"README.md": readme}).papers} == {(2019, None)}


def test_a_second_note_on_a_paper_shares_its_facts(site_of):
    title = "# Steering Kites by Pulling Strings\n\n"
    files = {"full.md": f"{title}Ann Roe, Bo Li, ICCV, 2019\n\nGood.", "card.md": f"{title}Short."}
    files |= {f"{name}.md": "Good." for name in NAMES}
    site = site_of(files | {"old.md": f"{title}Year: 1990\n\nAnother paper."})
    assert [site.paper(name)["authors"] for name in ("card.md", "old.md")] == [["Ann Roe", "Bo Li"], []]


def test_a_bilingual_heading_is_joined_by_its_files_name(site_of):
    name = "Steering Kites by Strings"
    site = site_of({"README.md": f"- {name}, ICCV 2019\n", f"{name}.md": f"# 用线操纵风筝 / {name}\n\n好。"})
    assert [(paper["source"], paper["venue"]) for paper in site.papers] == [(f"{name}.md", "ICCV")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# 📄 Fast Kites\n\nGood.", {}),
        ("# Reading: Fast Kites\n\nGood.", {}),
        ("# Fast Kites 论文阅读笔记\n\nGood.", {}),
        ("# Fast Kites `2019.10`\n\nGood.", {"year": 2019}),
        ("# [2019 WIND] Fast Kites\n\nGood.", {"venue": "WIND", "year": 2019}),
        ("# Fast Kites\n\n> Author: Roe and Li, 2019\n\nGood.", {"authors": ["Roe", "Li"], "year": 2019}),
        ("---\ntitle: Fast Kites (Roe et al., 2019)\n---\nGood.", {"authors": ["Roe"], "year": 2019}),
        ("# Fast Kites\n\n***Decentralized Exchange and Payment Platform***\n\nGood.", {"authors": []}),
        (
            '# Kites in Strong Wind\n\nGood.\n\n## More\n\n- Li, Bo. "Slow Gliders in Wind." ECCV. 2018.\n'
            '- Roe, Ann, and Bo Li. "Kites in strong wind." ICCV. 2019.\n\n' + "More words. " * 20,
            {"title": "Kites in Strong Wind", "authors": ["Ann Roe", "Bo Li"], "venue": "ICCV"},
        ),
    ],
)
def test_what_stands_around_a_title_is_not_part_of_it(site_of, text, expected):
    (paper,) = site_of({"k.md": text}).papers
    expected = {"title": "Fast Kites", **expected}
    assert {field: paper[field] for field in expected} == expected


@pytest.mark.parametrize(
    "entry",
    [
        "* _2018.07_ Fast Kites \\[[note](k.md)\\]",
        "### 1. Fast Kites [[notes](k.md)]",
    ],
)
def test_more_forms_of_entry_give_a_bare_note_its_title(site_of, entry):
    site = site_of({"README.md": f"# Wind\n\n{entry}\n", "k.md": "Good."})
    assert [(paper["title"], paper["source"]) for paper in site.papers] == [("Fast Kites", "k.md")]
    assert site.catalogue["categories"] == []


def test_a_venues_other_spelling_leads_to_its_page(site_of):
    site = site_of({"README.md": "- Fast Kites, NIPS 2016\n- Slow Gliders, NeurIPS 2019\n"})
    assert len(site.texts("venue/neurips.html", ".row")) == 2
    assert "neurips.html" in site.page("venue/nips.html").css_first("meta[http-equiv]").attributes["content"]


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("- Author: Roe et el\n- Year: Apr, 2022", {"authors": ["Roe"], "et_al": True, "venue": None, "year": 2022}),
        ("Ann Roe, Kite Quarterly, 2011", {"authors": ["Ann Roe"], "venue": "Kite Quarterly"}),
        ("_2015, cited by 1,204_", {"year": 2015}),
        ("- Paper: https://arxiv.org/abs/1901.00010, [ACL](https://example.org/p)", {"title": "Fast Kites"}),
    ],
)
def test_a_header_typed_loosely_gives_no_wrong_fact(site_of, header, expected):
    [paper] = site_of({"a.md": f"# Fast Kites\n\n{header}\n\n## Notes\n\nThey fly."}).papers
    assert {key: paper[key] for key in expected} == expected


def test_a_short_name_inside_the_title_keeps_the_notes_own_bibtex(site_of):
    entry = "@article{roe,\n title={Fast kites fly far},\n journal={arXiv preprint arXiv:1901.00010}\n}"
    [paper] = site_of({"a.md": f"# Fast Kites (FK) Fly Far\n\nThey do.\n\n```\n{entry}\n```\n"}).papers
    assert paper["arxiv"] == "1901.00010"
