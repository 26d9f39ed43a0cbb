"""Two people's notes on one paper."""

import pytest
from support import run

TITLE = "Fast Kites at Sea"
LINK = "https://arxiv.org/abs/1901.00010"


def note(front, text, title=TITLE):
    return f"---\ntitle: '{title}'\narxiv: '1901.00010'\n{front}\n---\n\n{text}\n"


def pair(ann="writer: Ann", bo="writer: Bo", title=TITLE):
    return {"ann.md": note(ann, "It flies well."), "bo.md": note(bo, "The tether snaps in a gale.", title)}


def writers(site):
    return [[each["writer"] for each in paper.get("notes", [])] for paper in site.papers]


def test_two_signed_notes_are_one_paper(collection):
    files = pair("writer: Ann\nrating: 5", "writer: Bo\nrating: 2\nauthors: [Kim Roe, Al Li]\ndate: 2031-03-04")
    site = collection.write({**files, "notes.toml": 'fields = ["rating"]'}).build()
    (paper,) = site.papers
    assert (paper["source"], paper["authors"]) == ("ann.md", ["Kim Roe", "Al Li"])
    assert paper["notes"][1] == {"source": "bo.md", "url": "bo.html", "writer": "Bo", "date": "2031-03-04"}
    assert site.read("papers.bib").count("@") == 1
    assert site.texts("index.html", ".row .meta a") == ["Note by Ann", "Note by Bo"]
    assert site.texts("ann.html", ".details dd") == ["Ann", "5", "Note by Bo"]
    assert site.texts("bo.html", ".details dd") == ["Bo", "2", "Note by Ann"]
    assert site.page("bo.html").css_first(".buttons").attributes["data-key"] == paper["key"]
    assert not site.dead_links()
    assert not collection.problems()


def test_check_asks_for_the_writer_of_an_unsigned_note(collection):
    site = collection.write(pair(bo="")).build()
    assert site.texts("ann.html", ".other-notes") == ["Note 2"]
    assert [each["message"] for each in collection.problems()] == [
        "is on the same paper as ann.md, and names no writer"
    ]


@pytest.mark.parametrize(
    "files",
    [
        pair(title="GliderNet"),
        pair("doi: 10.1000/a", "doi: 10.1000/b"),
        {name: text.replace("arxiv: '1901.00010'", "") for name, text in pair().items()},
    ],
)
def test_in_doubt_they_stay_two_papers(site_of, files):
    assert writers(site_of(files)) == [[], []]


def test_a_private_note_leaves_no_trace_on_the_other(site_of):
    site = site_of(pair(bo="writer: Bo\ndraft: true"))
    assert writers(site) == [[]]
    assert not site.texts("ann.html", ".other-notes")


def test_the_key_and_the_id_of_either_note_cite_the_paper(collection):
    keys = [
        paper["key"]
        for paper in collection.write(pair("id: A1", "id: B1") | {"bo.md": note("id: B1", "")}).build().papers
    ]
    cites = f"---\ntype: page\n---\n# Survey\n\nSee [@{keys[0]}], [@{keys[1]}] and [@B1].\n"
    site = collection.write({**pair("id: A1", "id: B1"), "survey.md": cites}).build("--strict")
    assert len(set(keys)) == 2
    assert [paper["key"] for paper in site.papers] == keys[:1]
    assert f"ids = {{{keys[1]}}}" in " ".join(site.read("papers.bib").split())
    assert len(site.texts("survey.html", ".references li")) == 1


def test_each_entry_leads_to_its_own_note_and_both_categories_have_the_paper(site_of):
    site = site_of(
        {**pair(), "README.md": f"# Club\n\n## Wind\n\n- [{TITLE}](ann.md)\n\n## Sea\n\n- [{TITLE}](bo.md)\n"}
    )
    assert [paper["categories"] for paper in site.papers] == [["Wind", "Sea"]]
    assert [link.attributes["href"] for link in site.page("index.html").css("a.title")] == ["ann.html", "bo.html"]
    assert site.texts("category/sea.html", "a.title") == [TITLE]


def test_the_second_note_can_be_moved(collection):
    collection.write({**pair(), "README.md": f"# Club\n\n- [{TITLE}](ann.md)\n"})
    assert run("mv", collection.folder / "bo.md", collection.folder / "chen.md").exit_code == 0
    assert [each["source"] for each in collection.build().papers[0]["notes"]] == ["ann.md", "chen.md"]


@pytest.mark.slow
def test_search_finds_the_words_of_the_second_note(site_of, tab):
    tab.goto((site_of(pair()).folder / "search.html").as_uri() + "?q=tether")
    tab.locator("main a[href*='bo.html']").first.wait_for()
