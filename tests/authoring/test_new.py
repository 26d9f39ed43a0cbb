"""`notes new`: the note, its name, and what it refuses."""

import datetime

import pytest
from support import run, snapshot

TODAY = datetime.date.today()
INDEX = """
    # Kites

    ### [A] Detection
    \t1). Wu, Cy. "Seeing Strings." Proceedings of ICCV. 2015.

    ### [B] Tracking
    \t1). Ng, Di, et al. "Following Tails." arXiv preprint arXiv:1701.00001 (2017).
    \t2). Ng, Di, and Cy Wu. "Slow Gliders." CVPR. 2016.
    """


def note(paper_id, title, category, last):
    return f"""
        ---
        id: {paper_id}
        layout: post
        post-link: Papers/Paper{paper_id}.html
        title: {title}
        category: {category}
        author: Wu, Cy
        conference: ICCV 2015
        rating: {len(title)}
        ---

        #### Problem
        My own words.

        #### Method

        #### {last}
        """


@pytest.fixture
def lettered(collection):
    return collection.write(
        {
            "readme.md": INDEX,
            "Papers/PaperA1.md": note("A1", "Seeing Strings", "detection", "Doubts"),
            "Papers/PaperB1.md": note("B1", "Following Tails", "tracking", "Trivia"),
        }
    )


def new(collection, *arguments, status=0):
    before = snapshot(collection.folder)
    result = run("new", *arguments, "--source", collection.folder)
    assert result.exit_code == status, result.output
    assert status == 0 or snapshot(collection.folder) == before
    return result.output


def read(collection, path):
    return (collection.folder / path).read_bytes().decode()


def test_a_note_gets_the_next_id_and_what_the_other_notes_share(lettered):
    new(lettered, "1901.00010", "--category", "tracking")
    assert read(lettered, "Papers/PaperB3.md") == (
        "---\nid: B3\nlayout: post\npost-link: Papers/PaperB3.html\ntitle: Fast Kites\ncategory: tracking\n"
        "author: Roe, Ann, and Bo Li\nconference: arXiv 2019\nrating:\nlink: https://arxiv.org/abs/1901.00010\n"
        f"date: {TODAY}\n---\n\n#### Problem\n\n#### Method\n"
    )
    assert lettered.problems() == []


def test_an_unread_entry_needs_no_network_and_no_new_entry(lettered, services):
    index = read(lettered, "readme.md")
    new(lettered, "b2")
    assert (read(lettered, "readme.md"), services.requests) == (index, [])
    site = lettered.build()
    paper = site.paper("Papers/PaperB2.md")
    assert (paper["id"], paper["title"], paper["authors"]) == ("B2", "Slow Gliders", ["Di Ng", "Cy Wu"])
    assert len(site.papers) == 3


def test_a_fetched_paper_that_is_listed_keeps_its_id_and_venue(lettered, services):
    services.add_arxiv("1511.00002", "Slow Gliders", ["Di Ng", "Cy Wu"])
    new(lettered, "1511.00002", "--category", "A")
    paper = lettered.build().paper("Papers/PaperB2.md")
    assert (paper["venue"], paper["year"], paper["arxiv"]) == ("CVPR", 2016, "1511.00002")


@pytest.mark.parametrize("wanted", ["B1", "following tails", "1701.00001", "https://arxiv.org/pdf/1701.00001v3.pdf"])
def test_a_paper_with_a_note_is_pointed_out(lettered, services, wanted):
    assert "already has a note: Papers/PaperB1.md" in new(lettered, wanted, status=1)
    assert services.requests == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["B9"], "the index has no entry B9"),
        (["Kites", "-c", "Trakcing"], "did you mean 'Tracking'?"),
        (["Kites", "-c", "Z"], "there are A (Detection), B (Tracking)"),
        (["1913.00010"], "malformed arXiv id"),
        (["https://example.org/kites"], "holds no arXiv id and no DOI"),
        ([" "], "the title is empty"),
    ],
)
def test_what_is_refused(lettered, arguments, message):
    assert message in new(lettered, *arguments, status=1)


@pytest.mark.parametrize(
    "files",
    [
        {"Papers/PaperB3.md": "---\nid: B3\ntitle: Secret Plans\ndraft: true\n---\n"},
        {"_drafts/plans.md": "---\nid: B3\ntitle: Secret Plans\n---\n"},
        {"Papers/PaperB3.md": "# Secret Plans\n", ".gitignore": "PaperB3.md\n"},
        {"Papers/Secret Plans.md": "---\nid: B3\ntitle: never closed\n"},
    ],
)
def test_an_unpublished_note_keeps_its_id_and_its_paper(lettered, files):
    lettered.write(files)
    assert "which is not published" in new(lettered, "Secret Plans", status=1)
    new(lettered, "1901.00010", "-c", "B")
    assert '\t4). Roe, Ann, and Bo Li. "Fast Kites."' in read(lettered, "readme.md")
    assert "id: B4" in read(lettered, "Papers/PaperB4.md")
    assert "Secret" not in read(lettered, "readme.md")


def test_without_a_category_a_paper_is_unsorted(lettered):
    new(lettered, "Loose Ends")
    new(lettered, "More Ends")
    new(lettered, "Box Kites", "--new-category", "Design")
    papers = [(paper["id"], paper["categories"], paper["source"]) for paper in lettered.build().papers[3:]]
    assert papers == [
        ("C1", ["Unsorted"], "Papers/PaperC1.md"),
        ("C2", ["Unsorted"], "Papers/PaperC2.md"),
        ("D1", ["Design"], "Papers/PaperD1.md"),
    ]


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("notes/slow-gliders-in-thin-air.md", "notes/kitenet-fast-kites-in-wind.md"),
        ("notes/slow_gliders.md", "notes/kitenet.md"),
        ("Slow Gliders in Thin Air.markdown", "KiteNet Fast Kites in Wind.markdown"),
        ("1701.00001 - Slow Gliders in Thin Air.md", "1901.00010 - KiteNet Fast Kites in Wind.md"),
        ("_posts/2017-03-04-slow-gliders-in-thin-air.md", f"_posts/{TODAY}-kitenet-fast-kites-in-wind.md"),
        ("papers/GlideNet_2017.md", "papers/KiteNet_2019.md"),
        ("2017/gliders.md", f"{TODAY.year}/kitenet.md"),
        ("papers/gliders/gliders.md", "papers/kitenet/kitenet.md"),
    ],
)
def test_the_file_is_named_as_the_others_are(collection, services, theirs, ours):
    services.add_arxiv("1901.00010", "KiteNet: Fast Kites in Wind")
    collection.write({theirs: "# [Slow Gliders in Thin Air](https://arxiv.org/abs/1701.00001)\n"})
    new(collection, "1901.00010")
    assert set(snapshot(collection.folder)) == {theirs, ours, "records.bib"}


@pytest.mark.parametrize(
    "title", ["Up/../../Away", "README", "Index", "License", "Template", "CON", "Review", "???", "Gliders!", "风" * 200]
)
def test_any_title_gives_a_new_published_file_beside_the_others(collection, title):
    collection.write({"notes/GLIDERS.md": "# Slow Things\n", "notes/a.md": "# Aa\n", "notes/b.md": "# Bb\n"})
    before = snapshot(collection.folder)
    new(collection, title)
    (path,) = snapshot(collection.folder).keys() - before.keys()
    assert path.rpartition("/")[0] == "notes"
    assert path.lower() not in ("notes/gliders.md", "notes/con.md")
    assert collection.build().paper(path)["title"] == title


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        (
            "# [Slow Gliders](https://arxiv.org/abs/1701.00001)\n\n_June 2020_\n\ntl;dr: Slow.\n\n#### Ideas\nMine.\n",
            f"# [Fast Kites](https://arxiv.org/abs/1901.00010)\n\n_{TODAY:%B %Y}_\n\nAuthors: Ann Roe, Bo Li\n\n"
            "Venue: ICCV 2019\n\ntl;dr: \n\n#### Ideas\n",
        ),
        (
            "# Slow Gliders\n\n* **作者**: Cy Wu\n* **会议**: CVPR 2017\n* **代码**: https://example.org/x\n",
            "# Fast Kites\n\n* **作者**: Ann Roe, Bo Li\n* **会议**: ICCV 2019\n* **代码**: \n"
            f"* **Paper link**: https://arxiv.org/abs/1901.00010\n* **Read on**: {TODAY}\n",
        ),
        (
            "# Slow Gliders\r\n\r\nCy Wu, Di Ng, CVPR, 2017\r\n\r\nhttps://arxiv.org/abs/1701.00001\r\n",
            "# Fast Kites\r\n\r\nAnn Roe, Bo Li, ICCV 2019\r\n\r\nhttps://arxiv.org/abs/1901.00010\r\n"
            f"\r\nRead on: {TODAY}\r\n",
        ),
        (
            '+++\ntitle = "Slow Gliders"\nauthors = ["Cy Wu"]\n+++\n<!--\n## Secret\n-->\n',
            '+++\ntitle = "Fast Kites"\nauthors = ["Ann Roe", "Bo Li"]\nvenue = "ICCV 2019"\n'
            f'link = "https://arxiv.org/abs/1901.00010"\ndate = "{TODAY}"\n+++\n',
        ),
    ],
)
def test_the_header_is_written_as_the_others_are(collection, services, theirs, ours):
    services.add_arxiv("1901.00010", "Fast Kites", published_in="ICCV 2019")
    collection.write({"slow-gliders.md": theirs})
    new(collection, "1901.00010")
    assert read(collection, "fast-kites.md") == ours


def test_a_template_outranks_the_notes(lettered):
    template = (
        "---\ntitle: {{title}}\ntags: [unread]\nmood: calm\n---\n\n## Why read {{title}}?\n\n<!-- Be brief. -->\n"
    )
    lettered.write({"Papers/_template.md": template})
    new(lettered, "Box Kites", "-c", "A")
    assert read(lettered, "Papers/PaperA2.md") == (
        f"---\ntitle: Box Kites\ntags: [unread]\nmood: calm\nid: A2\ndate: {TODAY}\n---\n\n"
        "## Why read Box Kites?\n\n<!-- Be brief. -->\n"
    )


def test_a_note_that_starts_as_a_draft_is_listed_only_once_it_is_published(lettered):
    lettered.write({"templates/paper.md": "---\ntitle:\ndraft: true\n---\n"})
    new(lettered, "Box Kites", "-c", "A")
    assert "Box Kites" not in read(lettered, "readme.md")
    lettered.write({"Papers/PaperA2.md": read(lettered, "Papers/PaperA2.md").replace("true", "false")})
    new(lettered, "Box Kites")
    assert lettered.build().paper("Papers/PaperA2.md")["categories"] == ["Detection"]
    assert lettered.problems() == []


@pytest.mark.parametrize("title", ["DRAFT: Drawing Tails", "Chain of Draft"])
def test_a_paper_with_draft_in_its_title_is_no_draft(collection, title):
    new(collection.write({"README.md": "# Notes\n"}), title)
    assert title in read(collection, "README.md")
    assert [(paper["title"], bool(paper["source"])) for paper in collection.build().papers] == [(title, True)]


def test_a_collection_in_a_subfolder(collection):
    collection.write({"notes.toml": 'source = "papers"', "papers/README.md": "# Notes\n\n## [A] Kites\n"})
    assert "Created papers/A1.md" in new(collection, "1901.00010")
    assert collection.build().paper("A1.md")["categories"] == ["Kites"]


@pytest.mark.parametrize(
    "form",
    [
        "# {title}\n\n**Authors:** {authors} | **Venue**: *{venue}* | **Link**: {link}\n",
        "# {title}\n\n> <b>Authors:</b> {authors}\n>\n> **Venue: {venue}**\n>\n> Link: [paper]({link})\n",
        "# {title}\n\n| | |\n|---|---|\n| Authors | {authors} |\n| Venue | {venue} |\n| Link | {link} |\n",
        "# {title}\n\n| Authors | Venue | Link |\n|---|---|---|\n| {authors} | {venue} | {link} |\n",
        "# {title}\n\n### Authors:\n\n{authors}\n\n### Venue:\n\n{venue}\n\n### Link:\n\n{link}\n",
        "{title}\n=====\n\nAuthors - {authors}\n\nVenue - {venue}\n\nLink: {link}\n",
    ],
)
def test_a_header_keeps_its_form_and_none_of_its_values(collection, services, form):
    services.add_arxiv("1901.00010", "Fast Kites", published_in="ICCV 2019")
    theirs = {"title": "Slow Gliders", "authors": "Cy Wu, Di Ng", "venue": "CVPR 2017"}
    ours = {"title": "Fast Kites", "authors": "Ann Roe, Bo Li", "venue": "ICCV 2019"}
    collection.write({"slow-gliders.md": form.format(**theirs, link="https://arxiv.org/abs/1701.00001") + "\nMine.\n"})
    new(collection, "1901.00010")
    assert form.format(**ours, link="https://arxiv.org/abs/1901.00010") in read(collection, "fast-kites.md")
    assert "Mine" not in read(collection, "fast-kites.md")
    assert collection.build().paper("fast-kites.md")["date"] == str(TODAY)


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("**Authors:** <!-- all of them -->", "**Authors:** Ann Roe, Bo Li <!-- all of them -->"),
        ("**Authors:** Cy Wu\\*, Di Ng\\*", "**Authors:** Ann Roe, Bo Li"),
        ("Authors: ____", "Authors: Ann Roe, Bo Li"),
        ("Authors: `*` <u>Cy Wu</u>", "Authors: Ann Roe, Bo Li"),
        ("**Venue**: | **Authors**: _Cy Wu_", "**Venue**: arXiv 2019 | **Authors**: *Ann Roe, Bo Li*"),
        ("| | |\n|-|-|\n| Authors | $a|b$ Wu |", "| | |\n|-|-|\n| Authors | Ann Roe, Bo Li |"),
    ],
)
def test_a_value_is_replaced_with_all_its_markup_and_nothing_else(collection, theirs, ours):
    new(collection.write({"_template.md": f"# {{{{title}}}}\n\n{theirs}\n", "gliders.md": "# Gliders\n"}), "1901.00010")
    assert f"\n{ours}\n" in read(collection, "fast-kites.md")


def test_a_templates_stand_in_for_a_linked_title(collection):
    collection.write({"_template.md": "# [Paper Title](link_to_paper)\n\n## Ideas\n", "gliders.md": "# Gliders\n"})
    new(collection, "Box Kites")
    assert read(collection, "box-kites.md") == f"# Box Kites\n\nRead on: {TODAY}\n\n## Ideas\n"


@pytest.mark.parametrize("mark", ["Status: draft", "**Tags**: wind, private"])
def test_a_private_mark_in_a_templates_header_is_kept(lettered, mark):
    lettered.write({"templates/paper.md": f"# {{{{title}}}}\n\n{mark}\n"})
    assert "It is a draft" in new(lettered, "Box Kites", "-c", "A")
    assert mark in read(lettered, "Papers/PaperA2.md")
    assert "Box Kites" not in read(lettered, "readme.md")


@pytest.mark.parametrize(("inner", "expected"), [("On Wind {}", "Calm Air/Calm Air.md"), ("text", "Calm Air/text.md")])
def test_where_each_note_is_alone_in_a_folder_so_is_a_new_one(collection, inner, expected):
    names = ["Fast Kites", "Slow Gliders", "Long Tails", "Thin Strings", "High Clouds", "Warm Fronts"]
    collection.write({f"{name}/{inner.format(name)}.md": f"# {name}\n\nText.\n" for name in names})
    assert f"Created {expected}" in new(collection, "Calm Air")
    assert collection.build().catalogue["categories"] == []


@pytest.mark.parametrize("form", ["%Y/%m", "%Y/%B", "%Y/%m/%d", "%Y-%m/%d"])
def test_a_date_spread_over_folders_becomes_today_and_its_readme_lists_the_note(collection, form):
    for month, name in ((7, "Fast"), (8, "Slow")):
        folder = f"Archive/{datetime.date(2021, month, 15):{form}}"
        entries = "".join(f"- [{name} {each}](summary/{each}.md)\n" for each in ("kites", "gliders"))
        collection.write({f"{folder}/README.md": f"# Papers\n\n{entries}"})
        collection.write(
            {f"{folder}/summary/{each}.md": f"# {name} {each}\n\nText.\n" for each in ("kites", "gliders")}
        )
    collection.write({"README.md": "# Our group\n"})
    new(collection, "Calm Air")
    new(collection, "Warm Fronts")
    listed = read(collection, f"Archive/{TODAY:{form}}/README.md")
    assert "(summary/calm-air.md)" in listed
    assert "(summary/warm-fronts.md)" in listed
    site = collection.build()
    assert site.paper(f"Archive/{TODAY:{form}}/summary/calm-air.md")["title"] == "Calm Air"
    assert len(site.papers) == 6
