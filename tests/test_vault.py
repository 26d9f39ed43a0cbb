"""An Obsidian vault as people keep one: its diary, its links and Dataview's fields."""

import pytest
from support import run, snapshot

DAILY = {".obsidian/daily-notes.json": '{"folder": "Daily/"}'}


def paper(title, keys="", text="Text."):
    return f"---\ntitle: {title}\nauthors: [Ann Roe]\nyear: 2020\n{keys}\n---\n{text}\n"


@pytest.mark.parametrize(
    ("settings", "day"),
    [
        (DAILY, "Daily/2024/March 5th.md"),
        ({".obsidian/daily-notes.json": "{}"}, "2024-03-05.md"),
        ({"v/.obsidian/daily-notes.json": '{"folder": "log"}', ".gitignore": ".obsidian"}, "v/Log/2024-03-05.md"),
        ({".obsidian/plugins/periodic-notes/data.json": '{"weekly": {"folder": "W", "enabled": true}}'}, "W/10.md"),
        ({**DAILY, "README.md": "- [[k]], read on [[2024-03-05]]\n- [[2024-03-05]]: [[k]]"}, "Daily/2024-03-05.md"),
        ({**DAILY, "Home.md": "- [[k]]\n- [[2024-03-05]]"}, "Daily/2024-03-05.md"),
    ],
)
def test_daily_notes_are_withheld(collection, settings, day):
    site = collection.write({**settings, day: "SECRET", "k.md": paper("Fast Kites")}).build()
    assert "1 note left out" in site.stdout and site.has("k.html")
    assert not any(b"SECRET" in content for content in snapshot(site.folder).values())
    assert "is a daily note" in run("check", collection.folder).output


@pytest.mark.parametrize(
    "files",
    [
        {"README.md": "# Kites\n\n- [[k]]\n- [[2024-03-05]]"},
        {"notes.toml": 'publish = "all"', "Daily/2024-03-05.md": "---\npublish: true\n---\nA talk."},
    ],
)
def test_a_daily_note_can_be_published(site_of, files):
    days = {"Daily/2024-03-05.md": "A talk.", "Daily/2024-03-06.md": "SECRET"}
    site = site_of({**DAILY, **days, "k.md": paper("Fast Kites"), **files})
    assert site.has("Daily/2024-03-05.html") and not site.has("Daily/2024-03-06.html")


def test_damaged_settings_of_daily_notes_are_an_error(collection):
    site = collection.write({".obsidian/daily-notes.json": "{\n,", "k.md": "Text."}).build(status=1)
    assert ".obsidian/daily-notes.json:2" in site.stderr


def test_a_note_named_by_a_number_can_be_linked_to(site_of):
    text = "[[2024-03-05]] [[2024-03-05|that day]] [[1984]], not [[1]], [[1985]] or [[1, 2]].\n\n![[2024-03-05]]"
    site = site_of(
        {"k.md": paper("Fast Kites", text=text), "2024-03-05.md": "A talk.", "1984.md": "Bad.", "1.md": "A."}
    )
    first = site.prose("k.html").css_first("p")
    assert [link.attributes["href"] for link in first.css("a")] == ["2024-03-05.html", "2024-03-05.html", "1984.html"]
    assert first.text() == "2024-03-05 that day 1984, not [[1]], [[1985]] or [[1, 2]]."
    assert "A talk." in site.prose("k.html").text()
