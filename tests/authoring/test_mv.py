"""`notes mv` renames or refiles a note, and all that points to it follows."""

import random
import shutil
from collections import Counter
from pathlib import Path

import pytest
from support import WINDOWS, Collection, png, run, shared, snapshot

from papernotes.authoring.moving import journal

KITES = "# Fast Kites\n\nArXiv: 1901.00010\n\nThey fly.\n\n## Lift\n\nUp.\n"
LETTERED = """# Papers

## [A] Wind

1. Roe, Ann. "Fast Kites." ICCV. 2019.
   - My remark, with [a plot](papers/img/k.png).
2. Li, Bo. "Slow Gliders." CVPR. 2020.

## [B] Water

1. Park, Jo. "Tall Masts." ECCV. 2018.
"""


@pytest.fixture
def mv(collection, monkeypatch):
    (collection.folder / ".git").mkdir()
    monkeypatch.chdir(collection.folder)

    def move(*arguments, status=0):
        result = run("mv", *arguments)
        assert result.exit_code == status, result.output
        return result.output

    return move


def text(path):
    return Path(path).read_bytes().decode()


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("[k](papers/kites.md)", "[k](wind/fast%20kites.md)"),
        ('[k](./papers/kites.md#lift "Title")', '[k](./wind/fast%20kites.md#lift "Title")'),
        ("[k](<papers/kites.md>)", "[k](<wind/fast kites.md>)"),
        ("[k](/papers/kites.html) [k](papers/kites)", "[k](/wind/fast%20kites.html) [k](wind/fast%20kites)"),
        ("[k][1]\n\n[1]: papers/kites.md", "[k][1]\n\n[1]: wind/fast%20kites.md"),
        ("<a href='papers/kites.md'>k</a>", "<a href='wind/fast kites.md'>k</a>"),
        ("[[kites]] [[kites#Lift|lift]]\n\n![[kites]]", "[[fast kites]] [[fast kites#Lift|lift]]\n\n![[fast kites]]"),
        ("[[papers/kites]]", "[[wind/fast kites]]"),
        ("| a |\n|---|\n| [[kites\\|k]] |", "| a |\n|---|\n| [[fast kites\\|k]] |"),
        ("%% [[kites]] %% <!-- [k](papers/kites.md) -->", "%% [[fast kites]] %% <!-- [k](wind/fast%20kites.md) -->"),
        ("[k]({{ site.baseurl }}/papers/kites.html)", "[k]({{ site.baseurl }}/wind/fast%20kites.html)"),
        ("https://github.com/roe/n/blob/main/papers/kites.md.", "https://github.com/roe/n/blob/main/wind/fast%20kites.md."),
        ("`[[kites]]`\n\n```\n[k](papers/kites.md)\n```", None),
        ("[k](https://example.org/papers/kites.md) and [6](not a link)", None),
    ],
)  # fmt: skip
def test_each_form_of_link_follows(collection, mv, typed, expected):
    collection.write({"papers/kites.md": KITES, "a.md": f"# A\n\n{typed}\n", "notes.toml": 'repository = "roe/n"\n'})
    before = collection.problems()
    mv("papers/kites.md", "wind/fast kites")
    assert text("a.md") == f"# A\n\n{expected or typed}\n"
    assert collection.problems() == before


def test_the_note_keeps_its_figures_its_links_and_its_address(collection, mv):
    own = "![k](img/k.png) ![[k.png]] [s](sails.md#top) [later](masts.md) [own](#lift)\n"
    files = {"papers/kites.md": f"---\npdf: k.pdf # mine\ncode: k.zip\n---\n{KITES}\n{own}", "papers/sails.md": "# S\n"}
    collection.write({**files, "papers/img/k.png": png(), "papers/k.pdf": b"%PDF", "papers/k.zip": b"PK"})
    mv("papers/kites.md", "a/b/")
    moved = "![k](../../papers/img/k.png) ![[k.png]] [s](../../papers/sails.md#top) [later](../../papers/masts.md)"
    assert f"{moved} [own](#lift)\n" in text("a/b/kites.md")
    assert (
        'pdf: ../../papers/k.pdf # mine\ncode: ../../papers/k.zip\nredirect_from: ["/papers/kites.html"]\n---'
        in text("a/b/kites.md")
    )
    mv("a/b/kites.md", "kites.md")
    site = collection.build()
    assert site.dead_links() == []
    assert 'url=../kites.html"' in site.read("papers/kites.html")
    assert 'url=../../kites.html"' in site.read("a/b/kites.html")


def test_a_name_that_becomes_ambiguous_gets_its_folder(collection, mv):
    collection.write({"x/a.md": "# One\n", "y/b.md": "# Two\n", "c.md": "# C\n\n[[a]] and [[b]]\n"})
    mv("x/a.md", "x/b.md")
    assert text("c.md") == "# C\n\n[[x/b]] and [[y/b]]\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_no_other_byte_changes(collection, mv, encoding):
    collection.write({"kites.md": KITES, "a.md": "# A é\r\n\r\n[[kites]]  \nEnd".encode(encoding)})
    mv("kites.md", "k.md")
    assert Path("a.md").read_bytes() == "# A é\r\n\r\n[[k]]  \nEnd".encode(encoding)


def test_what_the_name_said_is_kept(collection, mv):
    collection.write({"README.md": LETTERED, "papers/img/k.png": png(), "papers/A1.md": "Good.\n"})
    collection.write({"papers/1901.00020 - Big Sails.md": "Good.\n", "b.md": "# B\n\nSee [@A1].\n"})
    before = collection.build().papers
    mv("papers/A1.md", "papers/kites.md")
    mv("papers/1901.00020 - Big Sails.md", "papers/s.md")
    facts = [{**paper, "source": None, "url": None} for paper in (*before, *collection.build("--strict").papers)]
    assert facts[: len(before)] == facts[len(before) :]


def test_a_note_that_is_titled_by_its_name_is_retitled_and_keeps_its_key(collection, mv):
    collection.write({"Fsat Kites.md": "arXiv: 1901.00010\n\nGood.\n"})
    (before,) = collection.build().papers
    mv("Fsat Kites.md", "Fast Kites.md")
    (after,) = collection.build().papers
    assert (after["title"], after["key"]) == ("Fast Kites", before["key"])


def test_refiling_takes_the_entry_as_typed_and_its_citations_along(collection, mv):
    collection.write({"README.md": LETTERED, "papers/img/k.png": png(), "b.md": "# B\n\nSee [@A1, p. 3].\n"})
    collection.write({"papers/A1.md": "---\nid: A1\ncategory: Wind\n---\n\nGood.\n"})
    assert "Filed under Water as B2" in mv("papers/A1.md", "papers/B2.md", "--category", "B")
    entry = '. Roe, Ann. "Fast Kites." ICCV. 2019.\n   - My remark, with [a plot](papers/img/k.png).\n'
    assert text("README.md") == LETTERED.replace(f"1{entry}", "") + f"2{entry}"
    assert text("b.md") == "# B\n\nSee [@B2, p. 3].\n"
    paper = collection.build("--strict").paper("papers/B2.md")
    assert (paper["id"], paper["title"], paper["categories"]) == ("B2", "Fast Kites", ["Water"])


@pytest.mark.parametrize(
    "head", ["", "| Title | Year |\n|---|---|\n"], ids=["list", "table"]
)  # fmt: skip
def test_refiling_needs_no_new_name(collection, mv, head):
    kites, sails, masts = (
        f"| [{title}]({title[0]}.md) | 2019 |\n" if head else f"- **[{title}]({title[0]}.md)**, ICCV 2019\n"
        for title in ("Fast Kites", "Big Sails", "Tall Masts")
    )
    collection.write({"README.md": f"# P\n\n## Wind\n\n{head}{kites}{sails}\n## Water\n\n{head}{masts}"})
    collection.write({"F.md": KITES, "B.md": "# Big Sails\n\nGood.\n", "T.md": "# Tall Masts\n\nGood.\n"})
    mv("F.md", "--category", "water")
    assert text("README.md") == f"# P\n\n## Wind\n\n{head}{sails}\n## Water\n\n{head}{masts}{kites}"
    assert text("F.md") == KITES
    mv("F.md", "--new-category", "Ice")
    assert text("README.md").endswith(f"{masts}\n## Ice\n\n{head}{kites}")


@pytest.mark.parametrize("head", ["", "# Kite Notes\n\n", "# Kite Notes\n\n## Papers\n\n"])
def test_refiling_takes_an_entry_out_of_a_plain_list(collection, mv, head):
    kites, sails, masts = (f"- [{title}]({title[0]}.md)\n" for title in ("Fast Kites", "Big Sails", "Tall Masts"))
    collection.write({"README.md": head + kites + sails + masts, "F.md": KITES})
    collection.write({"B.md": "# Big Sails\n\nGood.\n", "T.md": "# Tall Masts\n\nGood.\n"})
    mv("F.md", "--new-category", "Wind")
    mv("B.md", "--category", "Wind")
    assert text("README.md") == f"{head}{masts}\n## Wind\n\n{kites}{sails}"


def test_refiling_names_a_paper_that_is_nested_under_the_entry(collection, mv):
    index = "## Wind\n\n- [Fast Kites](k.md)\n  - [Slow Kites](s.md)\n\n## Water\n\n- [Tall Masts](t.md)\n"
    notes = {"s.md": "# Slow Kites\n\nArXiv: 1901.00011\n\nGood.", "t.md": "# Tall Masts\n\nArXiv: 1901.00012\n\nGood."}
    collection.write({"README.md": index, "k.md": KITES, **notes})
    assert "s.md is now under Water." in mv("k.md", "--category", "Water")


def test_refiling_between_lists_without_headings(collection, mv):
    kites, sails = "- [Fast Kites]({}F.md)\n", "- [Big Sails](B.md)\n"
    water = "- [Tall Masts](T.md)\n- [Long Oars](L.md)\n"
    collection.write({"wind/README.md": kites.format("") + sails, "wind/F.md": KITES, "water/README.md": water})
    titles = {"wind/B.md": "Big Sails", "water/T.md": "Tall Masts", "water/L.md": "Long Oars"}
    for number, (path, title) in enumerate(titles.items(), 1):
        collection.write({path: f"# {title}\n\nArXiv: 1901.0002{number}\n\nGood.\n"})
    assert "warning" not in mv("wind/F.md", "--category", "water")
    assert (text("wind/README.md"), text("water/README.md")) == (sails, water + kites.format("../wind/"))


@pytest.mark.skipif(WINDOWS, reason="no name there has a control character")
def test_a_name_cannot_steer_the_terminal(collection, mv):
    collection.write({"kites.md": KITES, "b\x07.md": "# B\n\n[Kites](kites.md)\n"})
    assert "Updated b\\x07.md" in mv("kites.md", "fast.md")
    assert "no file c\\x07.md" in mv("c\x07.md", "d.md", status=1)
    assert "no file c\\n::error::.md" in mv("c\n::error::.md", "d.md", status=1)


def test_a_key_goes_above_the_tables_of_toml(collection, mv):
    rest = f'title = "Fast Kites"\n[extra]\nwind = 3\n+++\n{KITES}'
    collection.write({"kites.md": f"+++\n{rest}"})
    mv("kites.md", "fast.md")
    assert text("fast.md") == f'+++\nredirect_from = ["/kites.html"]\n{rest}'


def test_refiling_leaves_a_plain_list_alone(collection, mv):
    readme = "# P\n\n- [Fast Kites](F.md)\n- [Big Sails](B.md)\n"
    collection.write({"README.md": readme, "F.md": KITES, "B.md": "# Big Sails\n\nGood.\n"})
    mv("F.md", "--category", "Wind")
    assert text("README.md") == readme
    assert collection.build().paper("F.md")["categories"] == ["Wind"]


@pytest.mark.parametrize(
    ("old", "others"),
    [
        ("drafts/kites.md", {}),
        ("kites.md", {".gitignore": "/kites.md\n"}),
        ("kites.md", {"notes.toml": 'exclude = ["kites.md"]\n'}),
        ("kites.md", {"notes.toml": '[files."/kites.md"]\ndraft = true\n'}),
        ("confidential-review.md", {}),
    ],
)
def test_a_note_that_its_place_kept_private_stays_private(collection, mv, old, others):
    collection.write({old: KITES, "a.md": f"# A\n\n[k]({old})\n", **others})
    assert "draft: true" in mv(old, "papers/fast.md")
    assert text("a.md") == "# A\n\n[k](papers/fast.md)\n"
    assert text("papers/fast.md") == f"---\ndraft: true\n---\n\n{KITES}"
    assert not collection.build().has("papers/fast.html")


def test_links_in_drafts_follow_and_settings_do(collection, mv):
    settings = '# Mine\nmenu = ["kites.md"]\n\n[files."/kites.md"]\ntitle = "Kites"\n'
    collection.write({"kites.md": KITES, "drafts/a.md": "[k](../kites.md)\n", "notes.toml": settings})
    mv("kites.md", "k.md")
    assert (text("drafts/a.md"), text("notes.toml")) == ("[k](../k.md)\n", settings.replace("kites.md", "k.md"))
    assert collection.build("--strict").paper("k.md")["title"] == "Kites"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("kites.md", "a.md"), "a.md exists"),
        (("kites.md", "A.md"), "A.md exists"),
        (("kites.md", "a.md/k.md"), "a.md exists"),
        (("kites.md", "../k.md"), "outside the collection"),
        (("kites.md", "why?.md"), "not a name that every system takes"),
        (("kites.md", "x" * 300), "too long"),
        (("kits.md", "k.md"), "no file kits.md"),
        (("kites.md",), "there already"),
        (("bad.md", "k.md"), "not a note that can be read"),
        (("d.md", "e.md"), "would publish d.zh.md"),
    ],
)
def test_a_move_that_would_do_harm_is_refused(collection, mv, arguments, message):
    files = {
        "kites.md": KITES,
        "a.md": "# A\n",
        "bad.md": b"\xff",
        "d.md": "---\ndraft: true\n---\n",
        "d.zh.md": "# D\n",
    }
    before = snapshot(collection.write(files).folder)
    assert message in mv(*arguments, status=1)
    assert snapshot(collection.folder) == before


def test_a_dry_run_shows_the_lines_and_changes_nothing(collection, mv):
    before = snapshot(collection.write({"kites.md": KITES, "a.md": "# A\n\n[[kites]]\n"}).folder)
    said = mv("kites.md", "k.md", "--dry-run")
    assert "-[[kites]]\n+[[k]]\n" in said and "Would move kites.md to k.md" in said
    assert snapshot(collection.folder) == before


@pytest.mark.parametrize("saves", [1, 2, 3])
def test_the_same_command_finishes_a_move_that_was_killed(collection, mv, monkeypatch, saves):
    collection.write({"kites.md": KITES, "a.md": "# A\n\n[[kites]]\n", "b.md": "# B\n\n[k](kites.md)\n"})
    save, left = journal.save, iter(range(saves))

    def save_or_die(*arguments, **options):
        if next(left, None) is None:
            raise KeyboardInterrupt
        save(*arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(journal, "save", save_or_die)
        mv("kites.md", "k.md", status=1)
    assert sum(KITES.encode() in each for each in snapshot(collection.folder).values()) == 1
    assert "cut short" in mv("kites.md", "k.md")
    assert (text("a.md"), text("b.md")) == ("# A\n\n[[k]]\n", "# B\n\n[k](k.md)\n")
    assert sorted(snapshot(collection.folder)) == ["a.md", "b.md", "k.md"]


@pytest.mark.parametrize("keys", ["redirect_from: /old/", "permalink: [/old/, /x.html]", "aliases: [Kites, /old/]"])
def test_other_generators_former_addresses_redirect(collection, keys):
    site = collection.write({"k.md": f"---\n{keys}\n---\n{KITES}"}).build("--strict")
    assert 'url=../k.html"' in site.read("old/index.html")
    assert not site.has("Kites")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["driving", "vault"])
def test_moving_random_notes_of_a_real_collection_breaks_no_link(tmp_path, monkeypatch, name):
    collection = Collection(shutil.copytree(shared(name), tmp_path / name, copy_function=shutil.copyfile))
    for folder in [collection.folder, *collection.folder.rglob("*/")]:
        folder.chmod(0o755)
    monkeypatch.chdir(collection.folder)
    (collection.folder / ".git").mkdir()
    before, chance = collection.build(), random.Random(1)
    papers, kinds = before.papers, Counter(problem["kind"] for problem in collection.problems())
    notes = sorted({paper["source"] for paper in papers if paper["source"]})
    for number, note in enumerate(chance.sample(notes, 3)):
        target = chance.choice(
            [f"moved/deep/{Path(note).name}", f"{Path(note).parent}/nöte ({number}).md", f"n{number}"]
        )
        result = run("mv", note, target)
        assert result.exit_code == 0 and "warning" not in result.output, result.output
    assert not Counter(problem["kind"] for problem in collection.problems()) - kinds
    after = collection.build()
    assert after.dead_links() == []
    assert sorted(paper["key"] for paper in after.papers) == sorted(paper["key"] for paper in papers)


@pytest.mark.parametrize(
    "srcset",
    [
        '"{0}k.png"',
        "{0}k.png",
        "'{0}k.png 1x,{0}k,2.png 2x'",
        '"{0}k.png,\n  https://example.org/k.png 9w, {0}k,2.png"',
    ],
)
def test_each_picture_of_a_srcset_follows(collection, mv, srcset):
    note = f'# Kites\n\n<picture><source srcset={srcset}><img src="{{0}}k.png" alt="Kite"></picture>\n'
    pictures = {"img/k.png": png(), "img/k,2.png": png()}
    collection.write({"kites.md": note.format("img/"), **pictures})
    mv("kites.md", "wind/kites.md")
    assert text("wind/kites.md").endswith(note.format("../img/"))


@pytest.mark.parametrize(
    ("old", "new", "typed", "expected"),
    [
        ("p/风筝.md", "q/风筝.md", "[k](../p/%E9%A3%8E%E7%AD%9D.md)", "[k](../q/风筝.md)"),
        ("p/Box Kite.md", "q/k.md", "[k](../p/box%20KITE.md)", "[k](../q/k.md)"),
        ("p/README.md", "q/k.md", "[k](../p/)", "[k](../q/k.md)"),
        ("p/README.md", "q/README.md", "[k](../p/)", "[k](../q/)"),
        ("p/box.md", "s/gale.md", "[[gale]]", "[[r/gale]]"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_link_follows_without_the_notes_name_as_it_is_spelled(collection, mv, old, new, typed, expected, encoding):
    others = {"r/gale.md": "# Gales\n\nStrong.", "s/s.md": f"# Sails\n\nSee {typed}.\n".encode(encoding)}
    collection.write({old: KITES, **others})
    mv(old, new)
    assert Path("s/s.md").read_bytes().decode(encoding) == f"# Sails\n\nSee {expected}.\n"
