"""The commands' arguments, messages and exit status, and the user's own theme."""

import json
import os
import subprocess
from xml.etree import ElementTree

import pytest
from support import COMMAND, ROOT, WINDOWS, git, png, run, snapshot

MESSY = {
    "README.md": "# Wind\n### [A] Flight\n1. [Fast Kites](kites.md)\n2. [Slow Gliders](glider.md)\n### [B] Sailing\n",
    "kites.md": "---\nid: A1\ntitle: Fast Kites\ncategory: sailing\narxiv: 1901.00010\n---\n## Method\n![](gone.png)\n$\\nosuch{x}$ [m](#methd) [g](glidrs.md)\n",
    "gliders.md": "---\nid: A1\narxiv: 1901.00010\n---\n# Balloons over cold seas",
}


def test_the_default_output_is_in_the_source_and_is_not_read_back(collection, monkeypatch):
    monkeypatch.chdir(collection.write({"k.md": "![](a.png)", "a.png": png()}).folder)
    assert "1 paper (1 with notes), 0 categories, 1 figure, 0 formulas" in run("build").stdout
    first = snapshot(collection.folder)
    assert run("build").exit_code == 0
    assert snapshot(collection.folder) == first
    assert "_site/k.html" in first


def test_warnings_fail_only_a_strict_build(collection):
    collection.write({"k.md": "[x](gone.md)"}).build()
    collection.build("--strict", status=1)


@pytest.mark.parametrize(
    "arguments",
    [["build", "no-such-folder"], ["build", "--base-url", "example.org"], ["bild"], ["check", "--format", "xml"]],
)
def test_a_wrong_call_exits_with_2(arguments):
    assert run(*arguments).exit_code == 2


@pytest.mark.parametrize("name", ["build", "serve", "check", "explain", "init", "new", "import", "deploy"])
def test_help_has_an_example(name):
    assert f"  notes {name}" in run(name, "--help").stdout.partition("Example")[2]


def test_check_reports_each_kind_of_problem_and_writes_nothing(collection):
    before = snapshot(collection.write(MESSY).folder)
    result = run("check", collection.folder)
    assert result.exit_code == 1
    assert result.stderr.splitlines() == [
        "README.md:4: warning: this entry points nowhere: link to 'glider.md' doesn't exist; did you mean 'gliders.md'?",
        "gliders.md:2: warning: id A1 is also that of 'Fast Kites' (kites.md:2); give one of them another id",
        "gliders.md:3: warning: has the same arXiv id as kites.md; merge the notes, or mend the arXiv id",
        "gliders.md:5: warning: this note is missing from the index; add it to README.md",
        "kites.md:4: warning: category 'sailing' is at odds with 'Flight' in the index (README.md:3); change one of them",
        "kites.md:8: warning: figure 'gone.png' doesn't exist",
        "kites.md:9: warning: kites.md has no heading '#methd'; did you mean '#method'?",
        "kites.md:9: warning: link to 'glidrs.md' doesn't exist; did you mean 'gliders.md'?",
        result.stderr.splitlines()[-1],
    ]
    assert result.stderr.splitlines()[-1].startswith("kites.md:9: warning: unreadable TeX")
    assert snapshot(collection.folder) == before


def test_a_slip_at_either_end_of_an_anchor_gets_its_heading_among_hundreds(collection):
    headings = "".join(f"## Trial {number} of the kite\n\n" for number in range(400))
    links = "[a](#tral-399-of-the-kite) [b](kites.md#trial-398-of-the-kte)"
    problems = collection.write({"kites.md": f"# Kites\n\n{links}\n\n{headings}"}).problems()
    assert sorted(each["fix"] for each in problems) == [f"did you mean '#trial-{n}-of-the-kite'?" for n in (398, 399)]


def test_check_speaks_json_and_github(collection, monkeypatch):
    monkeypatch.chdir(collection.write({"a,b.md": "Text\n[x](100%25.md)"}).folder.parent)
    (problem,) = json.loads(run("check", "collection", "--format", "json").stdout)
    assert (problem["path"], problem["line"], problem["severity"], problem["kind"]) == (
        "a,b.md",
        2,
        "warning",
        "broken-link",
    )
    annotation = run("check", "collection", "--format", "github").stdout
    assert (
        annotation == "::warning file=collection/a%2Cb.md,line=2,title=broken-link::link to '100%25.md' doesn't exist\n"
    )


@pytest.mark.parametrize(("change", "said"), [({}, "No problems"), ({"message": 7}, "this is not the output of")])
def test_check_passes_over_known_warnings_and_refuses_other_json(collection, tmp_path, change, said):
    folder, known = collection.write({"k.md": "[a](gone.md)"}).folder, tmp_path / "known.json"
    (problem,) = json.loads(run("check", folder, "--format", "json").stdout)
    known.write_text(json.dumps([problem | change]), encoding="utf-8")
    assert said in run("check", folder, "--known", known).output


def test_a_clean_collection_passes_check(collection):
    result = run("check", collection.write({"k.md": "# Kites"}).folder)
    assert (result.exit_code, result.stdout) == (0, "No problems.\n")


def test_a_build_caps_repeated_warnings_and_check_does_not(collection):
    site = collection.write({"k.md": "\n\n".join(f"See [x](gone{number}.md)." for number in range(40))}).build()
    assert len(site.stderr.splitlines()) == 6
    assert "35 more" in site.stderr
    assert "40 warnings" in site.stdout
    assert len(collection.problems()) == 40


def test_explain_says_where_each_field_came_from(collection):
    collection.write(
        {
            "README.md": "# W\n## Flight\n- [K](n/k.md) <kbd>ICCV 2019</kbd>",
            "n/k.md": "---\ntitle: Kites\n---\n\nAuthors: Ann Roe",
        }
    )
    lines = [line.split() for line in run("explain", collection.folder / "n/k.md").stdout.splitlines()]
    assert ["title", "Kites", "n/k.md:2", "(front", "matter)"] in lines
    assert ["authors", "Ann", "Roe", "n/k.md:5", "(header)"] in lines
    assert ["venue", "ICCV", "README.md:3", "(index", "entry)"] in lines
    assert ["category", "Flight", "README.md:2", "(index", "heading)"] in lines


def test_explain_says_why_a_file_is_not_published(collection):
    collection.write({"k.md": "---\ndraft: true\n---\n"})
    assert run("explain", collection.folder / "k.md").stdout == "k.md is not published: it says 'draft: true'\n"


@pytest.mark.parametrize(
    ("settings", "status", "message"),
    [
        ('\n\ntitel = "Wind"', 0, "notes.toml:2: warning: unknown key 'titel'; did you mean 'title'?"),
        ("title = Wind", 1, "notes.toml:1: error: not valid TOML"),
        ('title = "a"\nmarkdown = "pandoc"', 1, "notes.toml:2: error: 'markdown' has a wrong value"),
        ('source = ".."', 1, "notes.toml:1: error: source '..' is not a folder beside notes.toml"),
        (b'title = "caf\xe9"', 1, "notes.toml:1: error: not UTF-8"),
    ],
)
def test_settings_are_checked(site_of, settings, status, message):
    assert site_of({"notes.toml": settings}, status=status).stderr.startswith(message)


def test_source_names_a_subfolder(site_of):
    site = site_of({"notes.toml": 'source = "papers"', "papers/k.md": "[x](gone.md)", "README.md": "# Code"})
    assert [paper["url"] for paper in site.papers] == ["k.html"]
    assert site.stderr.startswith("papers/k.md:1: warning")


def test_a_base_url_gives_a_feed_a_sitemap_and_an_absolute_404(site_of):
    files = {
        "a b.md": "---\ntitle: Old & <new>\ndate: 2020-01-02\n---\nSlow.",
        "c.md": "---\ntitle: C\ndate: 2021-03\n---\nQuick.",
    }
    assert not site_of(files).has("feed.xml")
    site = site_of(files, "--base-url", "https://a.org/wind")
    feed = ElementTree.fromstring(site.read("feed.xml"))
    assert [(entry.findtext("{*}title"), entry.findtext("{*}updated")) for entry in feed.findall("{*}entry")] == [
        ("C", "2021-03-01T00:00:00Z"),
        ("Old & <new>", "2020-01-02T00:00:00Z"),
    ]
    assert "https://a.org/wind/a%20b.html" in [
        each.text for each in ElementTree.fromstring(site.read("sitemap.xml")).findall(".//{*}loc")
    ]
    assert site.page("c.html").css_first("[rel=canonical]").attributes["href"] == "https://a.org/wind/c.html"
    assert all(
        link.attributes["href"].startswith(("https://a.org/wind/", "#")) for link in site.page("404.html").css("[href]")
    )


def test_a_remote_gives_edit_links_without_its_credential(collection):
    collection.write({"notes.toml": 'source = "papers"', "papers/a b.md": "Text"})
    git(collection.folder, "init", "-b", "trunk")
    git(collection.folder, "remote", "add", "origin", "https://me:hunter2@github.com/me/wind.git")
    site = collection.build()
    assert (
        site.page("a b.html").css_first(".edit a").attributes["href"]
        == "https://github.com/me/wind/edit/trunk/papers/a%20b.md"
    )


def test_own_templates_and_static_files_replace_or_extend_the_theme(site_of):
    site = site_of(
        {
            "k.md": "---\ntitle: Kites\nrating: <5>\n---\nText.",
            "t.md": "---\nlayout: talk\n---\n",
            "templates/note.html": '{% extends "theme/note.html" %}{% block content %}{{ super() }}<p id="rating">{{ meta.rating }}</p>{% endblock %}',
            "templates/talk.html": "A talk",
            "static/custom.css": "body { background: url(paper.png) }",
            "static/paper.png": png(),
            "static/unused.png": png(),
        }
    )
    assert site.texts("k.html", ".prose p") == ["Text.", "<5>"]
    assert site.read("t.html") == "A talk"
    assert "paper.png" in site.read("static/custom.css")
    assert [site.has(f"static/{name}") for name in ("style.css", "paper.png", "unused.png")] == [True, True, False]


@pytest.mark.parametrize("template", ["a\n{% if %}", "a\n{{ page.no.such }}", 'a\n{% include "gone.html" %}'])
def test_a_broken_template_is_an_error_with_its_line(site_of, template):
    site = site_of({"k.md": "", "g.md": "", "templates/note.html": template}, status=1)
    assert site.stderr.startswith("templates/note.html:2: error: ")
    assert site.stderr.count("\n") == 1


def test_check_finds_a_template_that_does_not_compile(collection):
    (problem,) = collection.write({"templates/note.html": "a\n{% if %}"}).problems()
    assert (problem["path"], problem["line"], problem["severity"]) == ("templates/note.html", 2, "error")


def test_only_a_page_with_a_diagram_loads_mermaid(site_of):
    assert not site_of({"k.md": "Text"}).has("static/vendor/mermaid")
    site = site_of({"d.md": "```mermaid\ngraph LR; a-->b\n```"})
    assert ["mermaid.min.js" in site.read(page) for page in ("d.html", "k.html")] == [True, False]
    assert site.has("static/vendor/mermaid/LICENSE")


@pytest.mark.slow
@pytest.mark.skipif(WINDOWS, reason="Windows has no pseudo-terminals")
def test_a_long_build_shows_a_progress_bar_in_a_terminal(collection):
    collection.write({f"{number}.md": "Some words and $x^2$.\n\n" * 400 for number in range(150)})
    ours, theirs = os.openpty()
    process = subprocess.Popen(
        [*COMMAND, "build", collection.folder],
        stdout=subprocess.DEVNULL,
        stderr=theirs,
        env=os.environ | {"TERM": "xterm"},
    )
    os.close(theirs)
    shown = b""
    with os.fdopen(ours, "rb", buffering=0) as terminal, pytest.raises(OSError, match="Input/output"):
        while chunk := terminal.read(4096):
            shown += chunk
    assert process.wait() == 0
    assert "━".encode() in shown


def test_only_the_themes_own_code_loses_its_comments(site_of):
    own = "/* Mine */\n  p {}\n"
    site = site_of({"k.md": "# Kites", "static/custom.css": own.encode()})
    assert site.read("static/js/core.js").startswith("window.Notes = (() => {\nconst html")
    assert site.read("static/custom.css") == own
    stemmer = "static/vendor/snowball/base-stemmer.js"
    assert site.read(stemmer) == (ROOT / stemmer).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["js/map-card.js", "js/map/map-card.js"])
def test_a_script_of_the_theme_is_replaced_under_either_name(site_of, name):
    site = site_of({"k.md": "# Kites", f"static/{name}": "// Mine"})
    assert (site.read("static/js/map-card.js"), site.has("static/js/map")) == ("// Mine", False)
