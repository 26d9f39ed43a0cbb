"""Where `notes figure` gets the PDF, and what it does to the collection."""

import subprocess
import sys

import pytest
from pdfs import kites
from support import git, png, run, snapshot, symlink

from papernotes.authoring.saving import sole_writer

NOTE = "---\ntitle: Fast Kites\nauthors: [Ann Roe, Bo Li]\nyear: 2019\narxiv: 1901.00010\n---\n\n## Method\n\nSails.\n\n## Results\n\nGood.\n"
IMAGE = "![A kite in flight.](img/kites-figure-1.png)"
CAPTION = "*Figure 1. A kite in flight.* From [Roe and Li (2019)](https://arxiv.org/abs/1901.00010)."
PDF = (200, {}, kites().decode())


@pytest.fixture
def figure(collection, tmp_path, monkeypatch):
    """With `paper=None`, it has to find the PDF."""
    monkeypatch.setenv("NOTES_CACHE_DIR", str(tmp_path / "cache"))

    def figure(*arguments, paper=PDF[2], status=0):
        (tmp_path / "paper.pdf").write_text(paper or "", encoding="utf-8", newline="")
        result = run(
            "figure", *arguments, "-s", collection.folder, *(["--pdf", tmp_path / "paper.pdf"] if paper else [])
        )
        assert result.exit_code == status, result.output
        return result.output

    return figure


def text(collection, path="kites.md"):
    return (collection.folder / path).read_text(encoding="utf-8")


def test_a_list_does_not_wait_for_a_command_that_writes(collection, figure, tmp_path):
    (tmp_path / "paper.pdf").write_bytes(kites())
    command = [sys.executable, "-m", "papernotes", "figure", "kites.md", "--list", "--pdf", tmp_path / "paper.pdf"]
    with sole_writer(collection.write({"kites.md": NOTE}).folder):
        listed = subprocess.run(command, cwd=collection.folder, capture_output=True, timeout=120, check=True)
    assert b"A kite in flight" in listed.stdout
    assert not listed.stderr


def test_it_ends_the_note_and_shows_on_the_site(collection, figure):
    collection.write({"kites.md": NOTE})
    assert figure("kites.md", "1").startswith("Added figure 1 to kites.md:16 as img/kites-figure-1.png, from page 1 of")
    assert text(collection) == f"{NOTE}\n{IMAGE}\n\n{CAPTION}\n"
    assert collection.problems() == []
    assert collection.build().prose("kites.html").css_first("figure img").attributes["width"] == "1248"


@pytest.mark.parametrize(
    ("encoding", "end", "last"),
    [("utf-8", "\r\n", "\r\n"), ("utf-8-sig", "\n", ""), ("utf-16", "\r\n", ""), ("utf-8", "\r", "\r\r\r")],
)
def test_no_other_byte_changes(collection, figure, encoding, end, last):
    typed = NOTE.replace("Sails.", "Sails.\u00a0\u2028 \t").rstrip().replace("\n", end)
    collection.write({"kites.md": (typed + last).encode(encoding)})
    figure("kites.md", "1")
    assert (collection.folder / "kites.md").read_bytes() == f"{typed}{end * 2}{IMAGE}{end * 2}{CAPTION}{last}".encode(
        encoding
    )


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("## 2. Method\nSails.\n## Results\n", "## 2. Method\nSails.\n\n@\n\n## Results\n"),
        ("## Method\n\nSails.\n\n---\n\n### Lines\n", "## Method\n\nSails.\n\n@\n\n---\n\n### Lines\n"),
        ("Methods\n---\n\n```\n# Method\n```\n\nEnd\n---\n", "Methods\n---\n\n```\n# Method\n```\n\n@\n\nEnd\n---\n"),
        (
            "<!--\n## Method\n-->\n## Method\n\n## Method, again\n",
            "<!--\n## Method\n-->\n## Method\n\n@\n\n## Method, again\n",
        ),
    ],
)
def test_section(collection, figure, before, after):
    front = NOTE.partition("## ")[0]
    collection.write({"kites.md": front + before})
    figure("kites.md", "1", "--section", "method")
    assert text(collection) == front + after.replace("@", f"{IMAGE}\n\n{CAPTION}")


@pytest.mark.parametrize(
    ("note", "arguments", "message"),
    [
        (
            NOTE,
            ["kites.md", "--section", "Idea"],
            "has no heading 'Idea'; it has 'Method' (line 8), 'Results' (line 12)",
        ),
        (NOTE + "\n## Results\n", ["kites.md", "--section", "Results"], "several headings like 'Results'"),
        (NOTE + "\n```\nopen\n", ["kites.md"], "kites.md:17: error: a figure added here would be misread"),
        (NOTE + "\n<!-- open\n", ["kites.md"], "would be misread"),
        (b"# Caf\xe9\n", ["kites.md"], "kites.md:1: error: the file is not UTF-8"),
        (NOTE, ["kitess.md"], "did you mean kites.md?"),
    ],
)
def test_a_refusal_writes_nothing(collection, figure, note, arguments, message):
    before = snapshot(collection.write({"kites.md": note}).folder)
    assert message in figure(*arguments, "1", status=1)
    assert snapshot(collection.folder) == before


@pytest.mark.parametrize("name", ["A1", "a1", "Fast Kites", "kites", "1901.00010", "notes/kites.md", "@roe19"])
def test_names_of_a_note(collection, figure, name):
    collection.write(
        {"notes/kites.md": NOTE.replace("title", "id: A1\ncitekey: roe19\ntitle"), "notes/gliders.md": "# Gliders\n"}
    )
    assert "to notes/kites.md" in figure(name, "1")


def test_a_draft_gets_its_figure_and_keeps_it_private(collection, figure):
    collection.write({"kites.md": NOTE.replace("title", "draft: true\ntitle"), "README.md": "# Notes\n"})
    figure("kites.md", "1")
    assert CAPTION in text(collection)
    assert not list(collection.build().folder.rglob("kites*"))


def test_one_paper_of_a_file_with_several(collection, figure, services):
    sections = [
        f"## {title}\n\nAuthors: Ann Roe\n\nPaper: https://arxiv.org/abs/1901.0001{at}\n\n{'It flies well in wind. ' * 20}\n\n"
        for at, title in enumerate(["Fast Kites in Strong Wind", "Slow Gliders over Hills", "Round Balloons at Night"])
    ]
    collection.write({"digest.md": "# Flight\n\n" + "".join(sections)})
    services.queued.append(PDF)
    assert "has several papers" in figure("digest.md", "1", paper=None, status=1)
    figure("digest.md", "1", "--section", "Slow Gliders", paper=None)
    assert [request.path for request in services.requests] == ["/pdf/1901.00011"]
    assert "(https://arxiv.org/abs/1901.00011).\n\n## Round" in text(collection, "digest.md")


@pytest.mark.slow
def test_twice_is_once(collection, figure):
    collection.write({"kites.md": NOTE})
    figure("kites.md", "1")
    for edited in (text(collection), text(collection).replace(CAPTION, "Mine."), text(collection).replace(IMAGE, "")):
        before = snapshot(collection.write({"kites.md": edited}).folder)
        assert "has figure 1 already" in figure("kites.md", "1")
        assert snapshot(collection.folder) == before
    collection.write({"kites.md": NOTE})
    figure("kites.md", "1")
    assert sorted(snapshot(collection.folder)) == ["img/kites-figure-1.png", "kites.md"]


def test_another_file_of_that_name_is_left_alone(collection, figure):
    collection.write({"kites.md": NOTE, "img/Kites-Figure-1.png": png()})
    assert "img/kites-figure-1-2.png" in figure("kites.md", "1")
    assert (collection.folder / "img/Kites-Figure-1.png").read_bytes() == png()


def test_a_folder_of_figures_that_leads_outside_is_refused(collection, figure, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    symlink(collection.write({"kites.md": NOTE}).folder / "img", tmp_path / "elsewhere")
    assert "outside" in figure("kites.md", "1", status=1)
    assert (text(collection), list((tmp_path / "elsewhere").iterdir())) == (NOTE, [])


# Another note, its line and its image; then the note, and the line and the image that it gets.
HABITS = [
    ("P/PaperA1.md", '<center><img src="img/A1-3a.png" alt="x"></center>', "P/img/A1-3a.png", "P/PaperB2.md", '<center><img src="img/B2-1.png" alt="Its tail."></center>', "P/img/B2-1.png"),
    ("gliders/README.md", "![x](./figures/wing_span.png)", "gliders/figures/wing_span.png", "kites/README.md", "![Its tail.](./figures/figure_2.png)", "kites/figures/figure_2.png"),
    ("n/Slow Gliders.md", "![[n/assets/Slow Gliders/image_001.png]]", "n/assets/Slow Gliders/image_001.png", "n/Fast Kites.md", "![[n/assets/Fast Kites/image_001.png]]", "n/assets/Fast Kites/image_001.png"),
    ("n/Gliders over Hills.md", "![x](Gliders/wing.png)", "n/Gliders/wing.png", "n/kites.md", "![Its tail.](kites/figure-2.png)", "n/kites/figure-2.png"),
    ("n/gliders.md", "![[Pasted image 20240102030405.png]]", "files/Pasted image 20240102030405.png", "n/kites.md", "![[b2-figure-2.png]]", "files/b2-figure-2.png"),
    ("a/gliders.md", "![x](../assets/gliders-fig3.jpg)", "assets/gliders-fig3.jpg", "a/b/my (kites).md", "![Its tail.](../../assets/my%20%28kites%29-fig2.png)", "assets/my (kites)-fig2.png"),
    ("_papers/gliders.md", "![x]({{site.baseurl}}/images/gliders-1.png)", "images/gliders-1.png", "_papers/kites.md", "![Its tail.]({{site.baseurl}}/images/kites-1.png)", "images/kites-1.png"),
]  # fmt: skip


@pytest.mark.parametrize(("other", "its_line", "its_image", "note", "line", "image"), HABITS)
def test_it_does_as_the_other_notes_do(collection, figure, other, its_line, its_image, note, line, image):
    others = f"---\nid: A1\ntitle: Slow Gliders\nauthors: [Cy Wu]\nyear: 2018\n---\n\n{its_line}\n"
    collection.write({other: others, its_image: png(), note: NOTE.replace("title", "id: B2\ntitle")})
    assert f" as {image}," in figure(note, "2")
    assert f"\n{line}\n" in text(collection, note)
    site = collection.build()
    assert (site.stderr, site.has(image)) == ("", True)


def test_the_notes_own_series_goes_on(collection, figure):
    own = NOTE + "\n![](shots/kites-1.png)\n\n![](shots/kites-4.png)\n"
    collection.write(
        {"kites.md": own, "shots/kites-1.png": png(), "gliders.md": "# Gliders\n\n![](img/a.png)\n", "img/a.png": png()}
    )
    assert "shots/kites-5.png" in figure("kites.md", "table", "1")


def test_each_note_has_an_image_of_its_own_name(collection, figure):
    notes = {f"{name}.md": f"# Kite {name}\n\n![](img/{name}-1.png)\n" for name in ("A2", "B1")}
    collection.write(notes | {"img/A2-1.png": png(), "img/B1-1.png": png()})
    assert " as img/B1-2.png," in figure("B1.md", "1")
    assert " as img/A2-2.png," in figure("A2.md", "1")


def test_borrowed_images_start_no_series(collection, figure):
    borrowed = "# Kite\n\n![](img/A2-1.png)\n\n![](img/A2-2.png)\n"
    collection.write({"A2.md": borrowed, "B1.md": borrowed, "img/A2-1.png": png(), "img/A2-2.png": png()})
    assert " as img/B1-1.png," in figure("B1.md", "1")


@pytest.mark.parametrize(("end", "typed"), [("", "["), ("\n[sun et al., 2024]: https://example.org\n", "&#91;")])
def test_a_citation_is_escaped_only_where_it_would_be_a_link(collection, figure, end, typed):
    collection.write({"kites.md": NOTE + end})
    figure("kites.md", "1", paper=kites("Figure 1: After [Sun et al., 2024].").decode())
    assert f"After {typed}Sun et al., 2024].*" in text(collection)
    assert not collection.build().prose("kites.html").css("figcaption a:not(:last-child)")


@pytest.mark.parametrize("engine", ["github", "python-markdown"])
@pytest.mark.parametrize(
    "words",
    [
        "<script>x</script> <!-- a --> &amp;",
        "%% b %% {::comment} #private",
        "*a* _b_ `c` ~~d~~ ==e== ^f^ [g](h) ![i](j.png) [[k]] [^l]",
        r"$5 and $6, $$x$$ \(y\) \[z\] \begin{equation} a\ ",
        '[@roe] @roe #draft key:: value {% raw %} "a" | b :smile:',
        "www.example.org and https://example.org [12], [3][4]",
        "[Sun et al., 2024] [Li & Wu] [a](b) [x]",
        "[TOC] [see www.example.org]",
        "[[a b]] ![c d] [e f]: g [h &amp; i]",
    ],
)
def test_the_caption_stays_text(collection, figure, words, engine):
    collection.write({"kites.md": NOTE, "notes.toml": f'markdown = "{engine}"\n', ".obsidian/app.json": "{}"})
    figure("kites.md", "1", paper=kites(f"Figure 1: See {words.strip()}.").decode())
    site = collection.build("--strict")
    caption = site.prose("kites.html").css_first("figcaption")
    assert (caption.text().rpartition(" From ")[0], caption.css("figcaption :not(span, a:last-child)")) == (
        f"Figure 1. See {words.strip()}.",
        [],
    )


@pytest.mark.parametrize(
    ("files", "paper"),
    [
        (
            {
                "n/kites.md": NOTE + "\n[Paper](../pdfs/a%20b.pdf), [slides](../pdfs/slides.pdf)\n",
                "pdfs/slides.pdf": "",
            },
            "pdfs/a b.pdf",
        ),
        ({"n/kites.md": NOTE + "\nSee [[a.pdf]].\n"}, "pdfs/a.pdf"),
        (
            {
                "n/kites.md": NOTE.replace("title", "pdf: ../pdfs/a.pdf\ntitle") + "\nNot [this](b.pdf).\n",
                "n/b.pdf": "",
            },
            "pdfs/a.pdf",
        ),
        (
            {"n/kites.md": NOTE, "README.md": "# Papers\n\n- [Fast Kites](n/kites.md) [[pdf]](pdfs/a.pdf)\n"},
            "pdfs/a.pdf",
        ),
        ({"n/kites.md": NOTE + "\n[PDF](../pdfs/a.pdf)\n", ".gitignore": "pdfs/\n"}, "pdfs/a.pdf"),
        ({"n/kites.md": NOTE.replace("title", 'pdf: "[[a.pdf]]"\ntitle')}, "pdfs/a.pdf"),
        ({"n/kites.md": NOTE}, "n/1901.pdf"),
        ({"n/kites.md": NOTE, "n/gliders.md": "# Gliders\n", "n/gliders.pdf": ""}, "n/kites.pdf"),
    ],
)
def test_a_pdf_in_the_collection(collection, figure, services, files, paper):
    git(collection.write(files | {paper: kites()}).folder, "init", "-q")
    was_published = collection.build().has(paper)
    assert figure("n/kites.md", "1", paper=None).endswith(f"of {paper}\n")
    assert (services.requests, collection.build().has(paper)) == ([], was_published)


def test_arxiv_is_asked_once_for_the_version_that_was_read(collection, figure, services):
    collection.write({"kites.md": NOTE.replace("arxiv: ", "link: https://arxiv.org/abs/").replace("00010", "00010v3")})
    services.queued += [(503, {}, ""), PDF]
    assert figure("kites.md", "1", paper=None).startswith("Downloading arXiv:1901.00010v3\n")
    figure("kites.md", "2", paper=None)
    assert [request.path for request in services.requests] == ["/pdf/1901.00010v3"] * 2
    assert not list(collection.folder.rglob("*.pdf")) + list(collection.build().folder.rglob("*.pdf"))


@pytest.mark.parametrize(
    "answer", [(404, {}, ""), (200, {}, "<html>Are you a robot?</html>"), (200, {}, PDF[2][:-900])]
)
def test_a_bad_download_is_not_kept(collection, figure, services, answer):
    collection.write({"kites.md": NOTE})
    services.queued += [answer, PDF]
    assert "arXiv sent no PDF for arXiv:1901.00010" in figure("kites.md", "1", paper=None, status=1)
    assert snapshot(collection.folder) == {"kites.md": NOTE.encode()}
    figure("kites.md", "1", paper=None)


def test_a_pdf_on_the_web(collection, figure, services):
    address = f"{services.environment['NOTES_DOI_URL']}/kites.pdf"
    collection.write({"kites.md": NOTE.replace("arxiv: 1901.00010", f"link: {address}")})
    services.queued.append(PDF)
    assert figure("kites.md", "1", paper=None).endswith(f"of {address}\n")


def test_without_a_pdf_it_says_how_to_give_one(collection, figure):
    collection.write({"kites.md": "# Fast Kites\n"})
    assert "name the file with --pdf" in figure("kites.md", "1", paper=None, status=1)


@pytest.mark.slow
def test_other_commands_load_no_pdf_library(collection):
    collection.write({"kites.md": NOTE})
    calls = "".join(f"notes({arguments}, standalone_mode=False); " for arguments in (["--help"], ["build"]))
    script = f"import sys; from papernotes.cli import notes; {calls}sys.exit('pypdfium2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], cwd=collection.folder, check=False).returncode == 0
