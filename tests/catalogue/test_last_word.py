"""Where titles and categories come from, and that settings have the last word on them and on roles."""

import pytest
from support import run

TEXT = "They pull on a string until the kite turns, and measure how long that takes in a steady wind. " * 3
NAMES = ["Fast Kites", "Slow Gliders", "Calm Air", "Long Strings", "Red Sails", "Tall Masts"]


def arxiv(number):
    return f"https://arxiv.org/abs/1901.{number:05}"


def note(title, number=1):
    return f"# [{title}]({arxiv(number)})\n\n{TEXT}\n"


def rows(site):
    return {paper["source"]: paper["title"] for paper in site.papers}


def names(site):
    return [each["name"] for each in site.catalogue["categories"]]


BULLETS = (
    f"# Fast Kites\n\n- [ACL Short]({arxiv(1)}), 2019\n- [Roe and Li on wind]({arxiv(2)})\n- [More on it]({arxiv(3)})\n"
)
SECTIONS = "# Air\n\n" + "".join(f"## {name}, ICLR 2024\n\n{TEXT}\n\n" for name in NAMES[:3])


@pytest.mark.parametrize("settings", ['papers = ["read/"]', '[files."read/"]\ntype = "paper"'])
def test_a_note_in_bullets_is_one_note_if_a_setting_says_so(site_of, settings):
    assert rows(site_of({"read/k.md": BULLETS, "notes.toml": settings})) == {"read/k.md": "Fast Kites"}


def test_a_note_in_bullets_among_notes_is_one_note(site_of):
    files = {f"{at}.md": note(name, at + 10) for at, name in enumerate(NAMES[1:])}
    site = site_of(files | {"k.md": BULLETS.replace("Fast Kites", "Steering Kites by Their Strings")})
    assert set(rows(site)) == {*files, "k.md"}


@pytest.mark.parametrize("path", ["air.md", "air/README.md", "README.md"])
@pytest.mark.parametrize(("kind", "count"), [("digest", 3), ("paper", 1), ("page", 0)])
def test_type_beats_a_files_sections(site_of, path, kind, count):
    site = site_of({path: SECTIONS, "notes.toml": f'[files."{path}"]\ntype = "{kind}"'})
    assert len(site.papers) == count and "pull on a string" in site.read(path.replace("README", "index")[:-2] + "html")


def test_a_folders_readme_that_says_it_is_a_page_gives_no_categories(site_of):
    readme = f"---\ntype: page\n---\n# Air\n## Old\n- [Fast Kites](k.md)\n## New\n- [Calm Air]({arxiv(3)})\n"
    site = site_of({"air/README.md": readme, "air/k.md": note("Fast Kites"), "sea/s.md": note("Red Sails", 2)})
    assert (names(site), len(site.papers)) == (["Air", "Sea"], 2)
    assert "Calm Air" in site.prose("air/index.html").text()


@pytest.mark.parametrize(
    ("path", "top", "title"),
    [
        ("k.md", "#[Fast Kites](https://example.org/k)", "Fast Kites"),
        ("k.md", "#Fast Kites", "Fast Kites"),
        ("k.md", "#Wind #string", "K"),
        ("k.md", '<script src="math.js"></script>\n\n# Fast Kites', "Fast Kites"),
        ("k.md", "From the library of the wind lab\n\n# Fast Kites", "Fast Kites"),
        ("k.md", "## Fast Kites in a Steady Wind\n\nGood.\n\n## Method", "Fast Kites in a Steady Wind"),
        ("k.md", "## Why do these kites fly?\n\nLift.\n\n## Method", "K"),
        ("k.md", "## Ann Roe, Bo Li, Cy Wu\n\nGood.\n\n## Method", "K"),
        ("raft/notes.md", "## Abstract", "Raft"),
        ("raft/notes.md", "# 1 Introduction", "Raft"),
        ("Fast-Kites-at-Sea/notes.md", "# Notes", "Fast Kites at Sea"),
    ],
)
def test_a_title_is_the_first_heading_unless_that_names_a_section(site_of, path, top, title):
    site = site_of({path: f"{top}\n\n{TEXT}"})
    assert rows(site) == {path: title}
    assert site.texts(path.replace(".md", ".html"), "main :is(h1, h2)").count(title) == 1


@pytest.mark.parametrize(
    ("heading", "rest"),
    [
        ("Fast Kites 阅读笔记", "阅读笔记"),
        ("Paper Review: Fast Kites", "Paper Review"),
        ("[논문 리뷰] Fast Kites (ICCV 2019)", "논문 리뷰"),
        ("Fast Kites, ICCV 2019 (4/5)", "(4/5)"),
        ("Notes on Fast Kites\n\nTitle: Fast Kites", "Notes on Fast Kites"),
        ("On Fast Kites\n\nTitle: Fast Kites", "On Fast Kites"),
    ],
)
def test_the_words_of_a_heading_that_are_no_title_stand_below_it(site_of, heading, rest):
    site = site_of({"k.md": f"# {heading}\n\n{TEXT}"})
    assert (rows(site), site.texts("k.html", ".subtitle")) == ({"k.md": "Fast Kites"}, [rest])


@pytest.mark.parametrize(
    "top", ["#[Fast Kites]({})", "Rain.\n\n# [Fast Kites]({})", "## A Long Walk by the Sea\n\n{}\n\n## Later"]
)
def test_a_loose_heading_does_not_publish_a_day(site_of, top):
    assert not site_of({"2024-03-05.md": top.format(arxiv(1)), "k.md": note("Calm Air", 2)}).has("2024-03-05.html")


@pytest.mark.parametrize(
    ("source", "title"), [("heading", "My Take"), ("file", "Fast kites"), ("index", "Kites at Sea")]
)
def test_the_titles_setting_chooses_and_the_heading_is_not_lost(site_of, source, title):
    files = {
        "README.md": "- [Kites at Sea](fast-kites.md)\n- [Gliding](g.md)",
        "fast-kites.md": note("My Take"),
        "g.md": f"---\ntitle: Slow Gliders\n---\n{TEXT}",
    }
    site = site_of(files | {"notes.toml": f'titles = "{source}"'})
    assert rows(site) == {"fast-kites.md": title, "g.md": "Slow Gliders"}
    assert site.texts("fast-kites.html", "h1") == [title] and "My Take" in site.texts("fast-kites.html", "main")[0]


def test_a_line_on_publication_keeps_what_is_no_fact(site_of):
    site = site_of({"k.md": f"# Fast Kites\n\nPublished: CVPR 2023 (Best Paper Award), arXiv:2301.00001\n\n{TEXT}"})
    assert site.paper("k.md")["venue"] == "CVPR" and "Best Paper Award" in site.texts("k.html", ".card")[0]


def test_an_empty_file_is_no_row_and_keeps_its_address(site_of):
    site = site_of({"Air/read.md": "", "Air/k.md": TEXT})
    assert set(rows(site)) == {"Air/k.md"} and site.has("Air/read.html")


def test_a_note_without_an_id_among_twelve_with_one_is_a_paper(site_of):
    files = {f"{at}.md": note(f"Kite {at}", at + 1) for at in range(12)} | {"raft.md": f"# Raft\n\n{TEXT}"}
    assert set(rows(site_of(files))) == set(files)


@pytest.mark.parametrize(("heading", "name"), [("Here is what I read on air", "Air"), ("Moving Air", "Moving Air")])
def test_a_sentence_over_a_folders_readme_names_no_category(site_of, heading, name):
    files = {"air/README.md": f"# {heading}\n\n- [Fast Kites](k.md)", "air/k.md": TEXT, "sea/s.md": TEXT}
    assert names(site_of(files)) == [name, "Sea"]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("", ["Wind"]),
        ('categories = "index"', ["Wind"]),
        ('categories = "folders"', ["Air", "Sea"]),
        ('categories = "none"', []),
    ],
)
def test_one_source_gives_the_categories(site_of, settings, expected):
    files = {"README.md": "# Kites\n\n## Wind\n\n- [Fast Kites](air/k.md)", "air/k.md": note("Fast Kites")}
    site = site_of(files | {"sea/s.md": note("Red Sails", 2), "notes.toml": settings})
    assert names(site) == expected and len(site.papers) == 2 and site.dead_links() == []


def test_a_list_of_what_to_read_next_leaves_the_categories_to_the_folders(site_of):
    files = {"README.md": f"# Kites\n\n## Someday\n\n- [Calm Air]({arxiv(3)})", "air/k.md": note("Fast Kites")}
    assert names(site_of(files | {"sea/s.md": note("Red Sails", 2)})) == ["Air", "Sea"]


@pytest.mark.parametrize("key", ["titles", "categories", "reading_list"])
def test_a_wrong_value_is_refused_with_the_right_ones(collection, key):
    result = run("check", collection.write({"notes.toml": f'\n\n{key} = "folder"'}).folder)
    assert result.exit_code == 1 and "notes.toml:2" in result.stderr and f"write {key} = " in result.stderr


@pytest.mark.parametrize(("own", "count", "has_page"), [("wiki", 0, True), ("paper", 1, True), ("private", 0, False)])
def test_a_type_in_the_settings_yields_only_to_a_role_or_a_private_mark(collection, own, count, has_page):
    text = f"---\ntype: {own}\n---\n# [Fast Kites]({arxiv(1)})\n\n{TEXT}"
    site = collection.write(
        {"k.md": text, "README.md": "# Wind", "notes.toml": '[files."k.md"]\ntype = "page"'}
    ).build()
    assert (len(site.papers), site.has("k.html")) == (count, has_page)
    assert "also on line" not in run("check", collection.folder).output
