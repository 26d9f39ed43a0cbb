"""A build starts from the last plan only where nothing but prose has changed, and gives what a clean one does."""

import os
import sqlite3
import subprocess
from contextlib import closing

import pytest
from support import COMMAND, clean_build, png, run, snapshot

from papernotes.common import limits
from papernotes.pipeline import build as pipeline

OPENING = "An opening that is long enough to be the summary of"
FILES = {
    "README.md": "# Wind\n\nAll about it.\n\n## Flight\n- [Kites](k.md)\n- [Gliders](g.md)\n- [Skill](air/SKILL.md)\n\nThe end.",
    "k.md": f"# Fast Kites\n\n{OPENING} kites.\n\n![](a.png) See [@roe].\n\nTail.",
    "g.md": f"# Slow Gliders\n\n{OPENING} gliders.\n\n![[part]]\n\nVORTEX, VORTEX, LIFT, LIFT.",
    "s.md": f"# Tall Sails\n\n{OPENING} sails.\n\nTail.",
    "part.md": f"{OPENING} a part.\n\nTail.",
    "air/SKILL.md": f"# Skill Learning\n\n{OPENING} skills.\n\nTail.",
    "d.md": "---\ndraft: true\n---\nTail.",
    "a.png": png(),
    "q.qmd": "---\ndraft: no\n---\n",
    "l.md": "[q](q.qmd)",
    "refs.bib": "@article{roe, author={Ann Roe}, title={Strings}, journal={Wind}, year={2019}}",
    "notes.toml": 'menu = ["gone.md"]\n',
    "templates/words/en.toml": '[words]\n"Papers" = "Works"',
}


@pytest.fixture
def joins(collection, monkeypatch):
    """Counts the times that the catalogue is made after a first build."""
    collection.write(FILES).build()
    made, load = [], pipeline.load
    monkeypatch.setattr(pipeline, "load", lambda *given: made.append(1) or load(*given))
    return made


def edit(collection, name, old, new):
    """The time of change stays as it was."""
    file = collection.folder / name
    before = file.stat()
    assert old.encode() in file.read_bytes()
    file.write_bytes(file.read_bytes().replace(old.encode(), new.encode()))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def assert_as_if_clean(collection, joins, expected, *options):
    result = run("build", collection.folder, "-o", collection.out, *options)
    assert len(joins) == expected
    assert (snapshot(collection.out), result.stderr) == clean_build(collection, *options)
    return result.stdout


@pytest.mark.parametrize("name", ["k.md", "s.md", "d.md"])
@pytest.mark.parametrize("prose", ["More.", "$x^2$", "Long enough for several records. " * 500], ids=len)
def test_new_prose_needs_no_new_plan(collection, joins, name, prose):
    edit(collection, name, "Tail.", f"Tail. {prose}")
    summary = assert_as_if_clean(collection, joins, 0)
    assert ("1 formula," in summary) == ("$" in prose and name != "d.md")


def test_new_keywords_relate_notes_without_a_new_plan(collection, joins):
    edit(collection, "s.md", "Tail.", "VORTEX, VORTEX, LIFT, LIFT.")
    assert_as_if_clean(collection, joins, 0)
    assert "Both discuss VORTEX, LIFT" in (collection.out / "g.html").read_text()


def test_a_lost_page_is_made_again_from_the_plan(collection, joins):
    for name in ("index.html", "a.png", "papers.json", "k.html"):
        (collection.out / name).unlink()
    assert_as_if_clean(collection, joins, 0)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("k.md", "Fast", "Last"),
        ("k.md", "summary", "account"),
        ("k.md", "Tail.", "[Sails](s.md)"),
        ("k.md", "Tail.", "\n\n## Tail"),
        ("k.md", "# Fast", "---\ndraft: true\n---\n# Fast"),
        ("d.md", "true", "false"),
        ("README.md", "The end.", "The END."),
        ("part.md", "Tail.", "TAIL."),
        ("air/SKILL.md", "Skill Learning", "Skill Teaching"),
        ("a.png", "\0\0\0(", "\0\0\0)"),
        ("q.qmd", "no", "on"),
        ("refs.bib", "2019", "2018"),
        ("notes.toml", "menu", "\nmenu"),
        ("templates/words/en.toml", "Works", "Texts"),
    ],
)
def test_any_other_change_makes_a_new_plan(collection, joins, name, old, new):
    edit(collection, name, old, new)
    assert_as_if_clean(collection, joins, 1)


def test_another_address_makes_a_new_plan(collection, joins):
    assert_as_if_clean(collection, joins, 1, "--base-url", "https://a.example/")


def test_prose_that_changes_the_sites_language_or_size_makes_a_new_plan(collection, joins, monkeypatch):
    collection.write({"z.md": "# 风筝\n\n" + "风筝飞得很高。" * 10 + "\n\n尾。"}).build()
    edit(collection, "z.md", "尾。", "尾。" * 1000)
    assert_as_if_clean(collection, joins, 2)
    joins.clear()
    monkeypatch.setattr(limits, "TEXT_OF_A_FULL_SITE", 4000)
    edit(collection, "s.md", "Tail.", "Tail. " * 300)
    assert_as_if_clean(collection, joins, 1)


def test_jobs_of_an_older_plan_in_a_damaged_cache_are_not_used(collection, tmp_path, monkeypatch):
    monkeypatch.setenv("NOTES_CACHE_DIR", str(tmp_path / "cache"))
    collection.write(FILES).build()
    (file,) = (tmp_path / "cache").glob("*.sqlite")
    with closing(sqlite3.connect(file)) as database:
        older = database.execute("SELECT key, value FROM plan").fetchall()
    edit(collection, "k.md", "Fast", "Last")
    collection.build()
    with closing(sqlite3.connect(file)) as database, database:
        database.executemany("REPLACE INTO plan VALUES (?, ?)", older)
    assert (snapshot(collection.build().folder), collection.build().stderr) == clean_build(collection)


def test_a_namesake_of_the_sites_own_data_is_written_once(collection):
    collection.write({"k.md": "# Kites", "static/data/counts.js": "1", "templates/404.html": "static/data/counts.js"})
    first = snapshot(collection.build().folder)
    assert snapshot(collection.build().folder) == first


def test_a_changed_markdown_extension_is_applied(collection, tmp_path):
    collection.write({"k.md": "# Kites\n\nWIND", "notes.toml": 'markdown = "python-markdown"\nextensions = ["mine"]'})
    for word in ("Breeze", "Gale"):
        (tmp_path / "mine.py").write_text(
            "import markdown\n"
            "class Step(markdown.postprocessors.Postprocessor):\n"
            f"    def run(self, text): return text.replace('WIND', '{word}')\n"
            "class Mine(markdown.Extension):\n"
            "    def extendMarkdown(self, md): md.postprocessors.register(Step(), 'mine', 1)\n"
            "makeExtension = Mine\n"
        )
        subprocess.run([*COMMAND, "build", collection.folder, "-o", collection.out], cwd=tmp_path, check=True)
        assert f"<p>{word}</p>" in (collection.out / "k.html").read_text()
