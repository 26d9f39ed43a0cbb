"""`notes review`: what it shows, what it asks, and what it writes."""

import os
import re
import subprocess
import tomllib

import pytest
from support import COMMAND, run, snapshot

TEXT = "They pull on a string until the kite turns, and measure how long that takes in a steady wind."
PAPERS = {f"read/{at}.md": f"# [Kite {at}](https://arxiv.org/abs/1901.0000{at})\n\n{TEXT}" for at in range(1, 7)}
UNCLEAR = PAPERS | {f"wind/{name}.md": f"# {name}\n\n{TEXT}" for name in ("Lift", "Drag")}


@pytest.fixture
def answering(collection, monkeypatch):
    """Runs a command as if in a terminal, in which these lines are typed."""

    def answer(*lines, command="review"):
        with monkeypatch.context() as patch:
            for module in ("init_command", "review_command"):
                patch.setattr(f"papernotes.cli.{module}.has_terminal", lambda: True)
            return run(command, collection.folder, typed="".join(f"{line}\n" for line in lines))

    return answer


def settings(collection):
    return tomllib.loads((collection.folder / "notes.toml").read_text(encoding="utf-8"))


def sources(collection):
    return {paper["source"] for paper in collection.build().papers}


def test_without_a_terminal_it_prints_lines_that_work_and_changes_nothing(collection):
    before = snapshot(collection.write(UNCLEAR | {"drafts/a.md": TEXT}).folder)
    result = run("review", collection.folder, typed="2\n")
    assert result.exit_code == 0 and snapshot(collection.folder) == before
    for words in ("6 papers with a note", "Kite 1  (read/1.md)", "2 plain pages", "1 note left out", "drafts/a.md"):
        assert words in result.stdout
    collection.write({"notes.toml": re.search(r"2\. a note on one paper.*\n(.*\n.*)", result.stdout)[1]})
    assert sources(collection) == set(UNCLEAR)


@pytest.mark.parametrize(("typed", "expected"), [("", PAPERS), ("2", UNCLEAR)])
def test_an_answer_is_written_below_the_users_comments_and_never_asked_again(collection, answering, typed, expected):
    mine = '# Mine.\ncategories = "none"  # short\n\n# For math.\n[macros]\nR = "x"\n'
    collection.write(UNCLEAR | {"notes.toml": mine})
    assert "Wrote 1 answer" in answering(typed).stdout
    assert (collection.folder / "notes.toml").read_text(encoding="utf-8").startswith(mine)
    assert sources(collection) == set(expected)
    assert "There are no questions" in answering().stdout and "review" not in collection.build().stdout


@pytest.mark.parametrize("mine", ['[files."/wind/"]\nlang = "en"\n', 'files = {"read/" = {lang = "en"}}\n'])
def test_an_answer_joins_the_tables_that_are_there(collection, answering, mine):
    collection.write(UNCLEAR | {"notes.toml": mine})
    answering("2")
    assert sources(collection) == set(UNCLEAR) and "lang" in str(settings(collection))


def test_an_answer_names_files_from_the_folder_of_the_settings(collection, answering):
    collection.write({f"wind/{path}": text for path, text in UNCLEAR.items()} | {"notes.toml": 'source = "wind"'})
    answering("")
    assert len(sources(collection)) == len(PAPERS)


def test_a_build_mentions_doubts_in_one_line_and_passes_strict(collection):
    site = collection.write(UNCLEAR).build("--strict")
    assert "`notes review` has 1 question" in site.stdout and not site.stderr


def test_the_largest_five_are_asked_and_a_skipped_one_is_not_written(collection, answering):
    papers = {f"read/k{at}.md": f"# [Kite {at}](https://arxiv.org/abs/1901.000{at})" for at in range(10, 50)}
    collection.write(papers | {f"wind{size}/{at}.md": TEXT for size in range(22, 29) for at in range(size)})
    result = answering("s", "", "", "", "")
    assert re.findall(r"files in wind2(\d)", result.stdout) == list("87654") and "2 smaller questions" in result.stdout
    assert list(settings(collection)["files"]) == [f"/wind2{size}/" for size in (7, 6, 5, 4)]


@pytest.mark.parametrize(("typed", "is_public"), [("", False), ("2", True)])
@pytest.mark.parametrize(
    ("path", "text"), [("private_ideas/k.md", TEXT), ("read/[a] k?.md", "# K\n\n**Confidential**")]
)
def test_a_doubt_about_privacy_is_kept_private_by_default(collection, answering, path, text, typed, is_public):
    collection.write(PAPERS | {path: text})
    assert f"Is {path} private?" in answering(typed, "s").stdout
    site = collection.build("--strict")
    assert site.has(path.replace(".md", ".html")) == is_public and site.has("read/1.html")


def test_an_answer_about_roles_does_not_publish_a_day_in_that_folder(collection, answering):
    collection.write(UNCLEAR | {"wind/2024-03-05.md": f"# A Walk\n\n{TEXT}"})
    answering("2", "s")
    assert sources(collection) == set(UNCLEAR) and not collection.build().has("wind/2024-03-05.html")


def test_opting_in_is_asked_first_and_stays_narrow_by_default(collection, answering):
    collection.write(PAPERS | {"k.md": f"---\npublish: true\n---\n# Fast Kites\n\n{TEXT}"})
    assert "Which notes are public?" in answering("").stdout
    assert settings(collection) == {"publish": "marked"}


def test_a_heading_that_the_index_contradicts_is_asked_about(collection, answering):
    collection.write(PAPERS | {"README.md": "- [Steering Gliders by Their Wings](read/1.md)\n- [Kite 2](read/2.md)"})
    assert "'Kite 1' or 'Steering Gliders by Their Wings'" in answering("2").stdout
    assert collection.build().paper("read/1.md")["title"] == "Steering Gliders by Their Wings"
    assert "There are no questions" in answering().stdout


@pytest.mark.parametrize(("typed", "title"), [("1", "19-KiteNet"), ("2", "Steering Kites by Their Strings")])
def test_a_first_line_is_offered_as_the_title_of_a_note_without_a_heading(collection, answering, typed, title):
    files = {"19-KiteNet.md": f"* Steering Kites by Their Strings\n* Ann Roe\n\n{TEXT}", "sails.md": TEXT}
    files["Tall Masts for Light Winds.md"] = f"Institute: The Wind Laboratory of Wellington\n\n{TEXT}"
    collection.write(files | {"notes.toml": 'papers = ["*.md"]'})
    assert "Which title is right, for 1 note?" in answering(typed).stdout
    assert collection.build().paper("19-KiteNet.md")["title"] == title
    assert "There are no questions" in answering().stdout


def test_small_folders_share_one_question(collection, answering):
    files = PAPERS | {f"{name}/{at}.md": TEXT for name in ("air", "sea", "ice") for at in range(2)}
    collection.write(files)
    assert "Wrote 1 answer" in answering("e", "1-2, 5", "", "", "s").stdout
    assert sources(collection) == {*PAPERS, "air/0.md", "air/1.md", "sea/0.md"}
    assert "What is" not in answering("s").stdout


@pytest.mark.parametrize("title", ["Shortcuts", "How I Set Up My New Laptop"])
def test_a_page_among_the_papers_is_asked_about(collection, answering, title):
    collection.write(PAPERS | {"read/mine.md": f"# {title}\n\n{TEXT}"})
    assert "What is read/mine.md?" in answering("2").stdout
    assert sources(collection) == set(PAPERS)


@pytest.mark.parametrize("more", [{}, {"read/drag.md": "# Goals\n\narXiv: 1901.00021"}])
def test_a_heading_that_has_peers_or_is_shared_is_asked_about(collection, answering, more):
    text = f"# Goals\n\narXiv: 1901.00020\n\n{TEXT}" + ("" if more else f"\n\n# Design\n\n{TEXT}")
    collection.write(PAPERS | more | {"read/lift.md": text})
    assert "'Goals' or 'Lift'" in answering("2").stdout
    site = collection.build()
    assert site.paper("read/lift.md")["title"] == "Lift" and "Goals" in site.texts("read/lift.html", "article")[0]


def test_rows_that_read_like_no_papers_are_asked_about(collection, answering):
    collection.write(PAPERS | {"README.md": "- Week two, by Ann Roe and Bo Li\n- Knots, ICCV 2019\n"})
    assert "Knots  (README.md:2, now a paper)" in answering("3").stdout
    assert sources(collection) == set(PAPERS)


def test_an_index_and_folders_that_differ_are_asked_about(collection, answering):
    files = {path.replace("read", "air" if path < "read/4" else "sea"): text for path, text in PAPERS.items()}
    collection.write(
        files | {"README.md": "# Kites\n\n## Favourites\n\n" + "".join(f"- [Kite]({path})\n" for path in files)}
    )
    answering("2")
    assert [each["name"] for each in collection.build().catalogue["categories"]] == ["Air", "Sea"]


def test_the_categories_are_asked_about_even_where_a_build_has_no_doubt(collection, answering):
    files = {path.replace("read", "ann" if path < "read/4" else "bob"): text for path, text in PAPERS.items()}
    assert "review" not in collection.write(files).build().stdout
    assert "Ann: Kite 1" in answering("3").stdout
    assert collection.build().catalogue["categories"] == [] and "There are no questions" in answering().stdout


@pytest.mark.parametrize(
    ("typed", "added"),
    [
        ([""], {"read/mine.md"}),
        (["2"], {"read/mine.md", "wind/Drag.md", "wind/Lift.md"}),
        (["3"], set()),
        (["e", "2", "1", "", ""], {"wind/Drag.md"}),
    ],
)
def test_doubtful_rows_and_doubtful_pages_take_one_answer(collection, answering, typed, added):
    collection.write(UNCLEAR | {"read/mine.md": TEXT, "notes.toml": 'categories = "none"'})
    assert "[page] wind/Drag.md" in answering(*typed).stdout
    assert sources(collection) == {*PAPERS, *added} and "There are no questions" in answering().stdout


def test_init_offers_it(collection, answering):
    assert "`notes review`" in run("init", collection.write(UNCLEAR).folder).stdout
    answering("y", "2", command="init")
    assert sources(collection) == set(UNCLEAR)


def test_it_asks_in_a_real_terminal(collection):
    ours, theirs = pytest.importorskip("pty").openpty()
    os.write(ours, b"2\ns\n")
    command = [*COMMAND, "review", collection.write(UNCLEAR).folder]
    subprocess.run(command, stdin=theirs, stdout=theirs, check=True, timeout=120)
    os.close(ours)
    os.close(theirs)
    assert settings(collection) == {"files": {"/wind/": {"type": "paper"}}}


def test_the_files_of_one_question_can_have_different_answers(collection, answering):
    collection.write(UNCLEAR | {"notes.toml": 'categories = "none"'})
    assert "2. wind/Lift.md: Lift" in answering("e", "3", "1-x", "2", "", "").stdout
    assert sources(collection) == {*PAPERS, "wind/Lift.md"}
    assert "There are no questions" in answering().stdout


def test_one_doubtful_note_can_be_published_without_its_neighbour(collection, answering):
    collection.write(PAPERS | {f"private_ideas/{name}.md": f"# {name}\n\n{TEXT}" for name in ("Drag", "Lift")})
    answering("e", "2", "s")
    site = collection.build("--strict")
    assert (site.has("private_ideas/Drag.html"), site.has("private_ideas/Lift.html")) == (False, True)


@pytest.mark.parametrize(("other", "chosen"), [("2 K", "[2019] K"), ("Why!", "Why?")])
def test_an_answer_publishes_no_file_that_the_chosen_name_matches_as_a_pattern(collection, answering, other, chosen):
    collection.write(PAPERS | {f"private_ideas/{name}.md": f"# Kites\n\n{TEXT}" for name in (other, chosen)})
    answering("e", "2", "s")
    collection.write({f"private_ideas/{name}.md": f"# Kites\n\n{TEXT}" for name in ("9 K", "Whys")})
    assert [page.stem for page in (collection.build().folder / "private_ideas").glob("*.html")] == [chosen]


def test_long_titles_in_a_folder_that_names_no_paper_are_asked_about(collection, answering):
    names = ["Bridle Angle Rule of Thumb", "How to Tie a Knot"]
    collection.write(PAPERS | {f"wind/{at}.md": f"# {name}\n\n{TEXT}" for at, name in enumerate(names)})
    answering("2")
    assert sources(collection) == set(PAPERS)


def test_a_listed_file_that_alone_names_no_paper_is_asked_about(collection, answering):
    readme = "".join(f"- [Kite {at}]({path})\n" for at, path in enumerate(PAPERS, 1)) + "- [Reminder](read/me.md)\n"
    collection.write(PAPERS | {"README.md": readme, "read/me.md": TEXT})
    assert "What is read/me.md?" in answering("2").stdout
    assert sources(collection) == set(PAPERS)


def test_files_that_a_list_gives_only_a_venue_are_asked_about(collection, answering):
    readme = "- [Highlights](a.md), ICCV 2019\n- [Highlights again](b.md), CVPR 2020\n"
    collection.write({"README.md": readme, "a.md": TEXT, "b.md": TEXT})
    assert "What is each of these 2 files?" in answering("2").stdout
    assert not sources(collection) - {None}


def test_it_counts_categories_as_a_build_does_and_a_link_to_a_section_names_no_folder(collection):
    readme = (
        "# Notes\n\n- [Flight](air/index.md)\n- [Small kites](air/index.md#small-kites)\n- [Sailing](sea/index.md)\n"
    )
    entry = "# {}\n\n## {}\n\n- [Fast Kites {}](k.md), ICCV 2019\n"
    lists = {
        "air/index.md": entry.format("Flight", "Small kites", 1),
        "sea/index.md": entry.format("Sailing", "Papers", 2),
    }
    collection.write({"README.md": readme, "air/k.md": TEXT, "sea/k.md": TEXT} | lists)
    assert "3 categories" in collection.build().stdout
    assert "3 categories: Flight (1), Sailing (1), and 1 inside those" in run("review", collection.folder).stdout


@pytest.mark.parametrize(("heading", "link"), [("Papers", "https://arxiv.org/abs/1901.00010"), ("论文", "k.md")])
def test_a_folders_readme_is_not_named_by_its_only_entry(collection, heading, link):
    readme = f"# Sailing\n\n## {heading}\n\n- [Fast Kites at Sea]({link}), ICCV 2019\n"
    collection.write({"sea/README.md": readme, "sea/k.md": TEXT, "air/a.md": PAPERS["read/1.md"]})
    assert "Sailing (" in run("review", collection.folder).stdout


def test_a_question_shows_the_title_that_the_site_does(collection):
    collection.write({"README.md": "# Notes\n\n- [Lift at Sea](roe19.md)\n", "roe19.md": TEXT})
    assert "    roe19.md: Lift at Sea" in run("review", collection.folder).stdout


@pytest.mark.parametrize(
    ("heading", "is_listed"),
    [
        ("{}, Roe", False),
        ('Summary of "{}"', False),
        ("Steering Kites", True),
        ("{} (KiteNet)", False),
        ("Ann Roe - {}", False),
    ],
)
def test_a_heading_with_more_or_less_than_the_title_is_asked_about(collection, answering, heading, is_listed):
    title = "Steering Kites by Their Strings in a Steady Wind over the Open Sea"
    files = {
        "k.md": f"# {heading.format(title)}\n\n{TEXT}",
        "README.md": f"# Wind\n\n- [{title}](k.md)" if is_listed else "# Wind",
    }
    collection.write(files | {"notes.toml": 'papers = ["k.md"]'})
    assert f"or '{title}'" in answering("2").stdout
    assert collection.build().paper("k.md")["title"] == title


def test_a_skipped_question_does_not_return_when_an_answer_changes_it(collection, answering):
    listed = "".join(f"- [Steering Gliders by {at} Wings](read/{at}.md)\n" for at in range(1, 7))
    collection.write(PAPERS | {"README.md": listed} | {f"wind/{name} kites.md": f"# Lift\n\n{TEXT}" for name in "ab"})
    asked = re.findall("Which title is right|What is each", answering("s", "2", "s", "s").stdout)
    assert asked == ["Which title is right", "What is each"]


def test_titles_can_be_typed_where_neither_is_right(collection, answering):
    collection.write(
        {
            f"{name}.md": f"# [Steering Kites at Sea ({name})](https://arxiv.org/abs/1901.0001{at})"
            for at, name in enumerate("AB")
        }
    )
    answering("t", 'Tall "Masts"', "")
    assert [each["title"] for each in collection.build().papers] == ['Tall "Masts"', "Steering Kites at Sea (B)"]


def test_the_findings_are_shown_again_only_if_an_answer_changed_them(collection, answering):
    collection.write(UNCLEAR)
    assert answering("").stdout.count("papers with a note") == 1
    collection.write({"notes.toml": ""})
    assert answering("2", "s").stdout.count("papers with a note") == 2
