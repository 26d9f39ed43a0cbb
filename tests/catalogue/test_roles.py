"""Which files are papers, and what the categories are, judged from the whole collection."""

import pytest
from support import run

TEXT = "They pull on a string until the kite turns, and measure how long that takes in a steady wind. " * 3
NAMES = ["Fast Kites", "Slow Gliders", "Calm Air", "Long Strings", "Red Sails", "Tall Masts"]


def arxiv(number):
    return f"https://arxiv.org/abs/1901.{number:05}"


def note(title, number=1):
    return f"# [{title}]({arxiv(number)})\n\n{TEXT}\n"


def notes(pattern, count=6):
    return {pattern.format(at): note(f"{NAMES[at % 6]} {'Again ' * (at // 6)}".strip(), at + 1) for at in range(count)}


def sources(site):
    return {paper["source"] for paper in site.papers}


def titles(site):
    return [paper["title"] for paper in site.papers]


def tree(site):
    names = {each["url"]: each["name"] for each in site.catalogue["categories"]}
    return [(names.get(each["parent"], each["parent"]), each["name"]) for each in site.catalogue["categories"]]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("Course Notes/Chapter 2 Knots.md", "# Knots"),
        ("myshellnotes.md", "ls"),
        ("about.md", "# Me"),
        ("kit.md", "---\nlayout: page\n---\n# What I Use to Fly Kites"),
        ("entities/Ann Roe.md", "# Ann Roe"),
        ("concepts/Lift.md", "# Lift"),
        ("_notes/lift.md", "# Lift"),
        ("blog/trip.md", "# How I Spent a Week at the Coast"),
        ("format.md", "---\ntitle: 論文タイトル\n---"),
    ],
)
def test_a_plain_page_is_published_but_not_catalogued(site_of, path, text):
    papers = notes("_papers/{}.md")
    site = site_of(papers | {path: f"{text}\n\n{TEXT}\n\n[Kites](/_papers/0.md)"})
    page = path.removesuffix(".md") + ".html"
    assert sources(site) == set(papers)
    assert "pull on a string" in site.prose(page).text()
    assert not site.page(page).css(".cite") and site.page("_papers/0.html").css(".cite")
    assert path.rpartition("/")[2].removesuffix(".md").replace(" ", "%20") in site.read("_papers/0.html")


def test_bare_notes_are_all_papers(site_of):
    files = {"kites.md": TEXT, "air/gliders.md": TEXT, "air/sails.md": f"# Sails\n\n{TEXT}"}
    assert sources(site_of(files)) == set(files)


def test_a_blog_with_nothing_but_notes_has_papers(site_of):
    files = {
        f"content/blog/{at}.md": f"# Steering {name} by Pulling Strings\n\n{TEXT}" for at, name in enumerate(NAMES)
    }
    assert sources(site_of(files)) == set(files)


@pytest.mark.parametrize("count", [5, 20])
def test_in_a_vault_a_term_is_no_paper(site_of, count):
    terms = {f"pages/term{at}.md": f"See [[term{at + 1}]]. {TEXT}" for at in range(count)}
    papers = notes("pages/{}.md")
    site = site_of(terms | papers | {"pages/tools.md": "- [[term1]]\n- [[Vue]]\n- [[Emacs]]\n"})
    assert sources(site) == set(papers)


def test_type_and_the_setting_have_the_last_word_and_explain_says_why(collection):
    files = {
        "notes.toml": 'papers = ["read/"]',
        "read/todo.md": TEXT,
        "read/k.md": "---\ntype: page\n---\n" + note("Fast Kites"),
        "g.md": note("Slow Gliders", 2),
        "about.md": "---\ntype: paper\n---\n" + TEXT,
    }
    assert sources(collection.write(files).build()) == {"read/todo.md", "about.md"}
    reasons = {
        path: run("explain", collection.folder / path, "--source", collection.folder).stdout.partition("\n")[0]
        for path in ("g.md", "about.md")
    }
    assert reasons["g.md"].endswith("plain page, since the 'papers' setting leaves it out")
    assert reasons["about.md"].endswith("note on a paper, since it says 'type: paper'")


def test_pages_are_browsed_by_folder(site_of):
    pages = {f"concepts/{'air/' * (at % 2)}c{at}.md": f"# Term {at}\n\n{TEXT}" for at in range(40)}
    site = site_of(notes("papers/{}.md") | pages)
    assert len(site.texts("pages/concepts.html", ".row .title")) == 20
    assert "Term 1" in site.texts("pages/concepts-air.html", ".row .title")
    assert "pages/concepts-air.html" in site.read("concepts/air/c1.html")
    assert "pages/concepts.html" in site.read("index.html")
    assert site.dead_links() == []


def test_a_readme_that_cites_its_paper_is_its_folders_note(site_of):
    cited = f'# Fast Kites\n\nAnn Roe, Bo Li. "Fast Kites." ICCV 2019.\n\n{TEXT}'
    site = site_of({"README.md": "## Air\n- [Fast Kites](papers/kites)\n", "papers/kites/README.md": cited})
    (paper,) = site.papers
    assert (paper["url"], paper["authors"], paper["categories"]) == (
        "papers/kites/index.html",
        ["Ann Roe", "Bo Li"],
        ["Air"],
    )


@pytest.mark.parametrize("name", ["README.md", "notes.md"])
def test_a_folder_a_paper_needs_no_index(site_of, name):
    files = {f"Air/{title}/{name}": TEXT for title in NAMES}
    site = site_of(files | {"Sea/Wide Hulls/" + name: TEXT, "Sea/Deep Keels/" + name: TEXT})
    assert sorted(titles(site)) == sorted([*NAMES, "Wide Hulls", "Deep Keels"])
    assert tree(site) == [(None, "Air"), (None, "Sea")]


def test_a_supplement_beside_a_papers_note_is_a_page(site_of):
    files = {f"{title}/paper.md": TEXT for title in NAMES}
    assert sources(site_of(files | {"Calm Air/Proofs.md": TEXT})) == set(files)


def test_a_projects_few_readmes_are_no_papers(site_of):
    files = {f"{name}/README.md": f"# How to Run the {name} Benchmark\n\n{TEXT}" for name in ("wind", "sea")}
    assert site_of(files | {"README.md": "# Tools"}).papers == []


def test_a_note_may_end_in_links(site_of):
    related = "## Related\n" + "".join(f"- [[{at}]]\n" for at in range(4))
    reading = "".join(f"- [Steering Kites by Pulling {name}]({arxiv(50 + at)})\n" for at, name in enumerate(NAMES))
    files = notes("{}.md") | {
        "hulls.md": f"# Wide Hulls\n\nThey float.\n\n{related}",
        "keels.md": f"# Deep Keels for Small Boats\n\n## What\nKeels.\n## How\nLead.\n## Why\nBalance.\n## Read next\n{reading}",
    }
    site = site_of(files)
    assert sources(site) == set(files) and tree(site) == []


def test_a_change_log_in_the_index_stays_prose(site_of):
    log = "# Wiki\n\n## Recent updates\n- Added a section to [[0]] on strings\n- Merged [[1]] and [[gone]]\n"
    site = site_of(notes("{}.md") | {"index.md": log})
    assert titles(site) == NAMES and tree(site) == []
    assert "Added a section" in site.read("index.html")


def test_a_books_outline_and_its_readmes_make_one_tree(site_of):
    files = {
        "SUMMARY.md": "- [Air](air/README.md)\n  - [Fast Kites](air/0.md)\n  - [Low](air/low/README.md)\n"
        "    - [Slow Gliders](air/low/1.md)\n- [Sea](sea/summary.md)\n  - [Calm Air](sea/2.md)\n"
        "- [Land](land/summary.md)\n  - [Red Sails](land/3.md)\n- [Ice](ice/summary.md)\n",
        "air/README.md": "# Papers on air\n- [Fast Kites](0.md)\n- [Low](low/README.md)\n",
        "air/low/README.md": "# Low\n- [Slow Gliders](1.md)\n",
        **{f"{name}/summary.md": f"# {name}\n\n{TEXT}" for name in ("sea", "land", "ice")},
        "notes.toml": '[files."*/summary.md"]\ntype = "page"',
        "air/0.md": note("Fast Kites", 1),
        "air/low/1.md": note("Slow Gliders", 2),
        "sea/2.md": note("Calm Air", 3),
        "land/3.md": note("Red Sails", 4),
    }
    site = site_of(files)
    assert tree(site) == [(None, "Air"), ("Air", "Low"), (None, "Sea"), (None, "Land")]
    assert titles(site) == ["Fast Kites", "Slow Gliders", "Calm Air", "Red Sails"]


def test_a_heading_and_a_folder_of_one_name_are_one_category(site_of):
    readme = "# Wind\n\n# Finished\n## Air\n- [Fast Kites](k.md)\n"
    site = site_of({"README.md": readme, "k.md": note("Fast Kites"), "Air/g.md": note("Slow Gliders", 2)})
    assert [name for _, name in tree(site)].count("Air") == 1
    assert site.paper("Air/g.md")["categories"] == site.paper("k.md")["categories"]


@pytest.mark.parametrize("heading", ["Full list of papers - updated weekly", "07", "Discussion 1", "Past Papers"])
def test_a_heading_that_names_no_topic_is_no_category(site_of, heading):
    readme = f"# Wind\n\n## {heading}\n- [Fast Kites](0.md)\n- [Slow Gliders](1.md)\n"
    assert tree(site_of(notes("{}.md", 2) | {"README.md": readme})) == []


def test_a_themes_own_files_make_no_papers_or_categories(site_of):
    posts = notes("site/_posts/2020-01-0{}-k.md", 3)
    theme = {"themes/plain/theme.toml": "", "themes/plain/exampleSite/post.md": note("Emoji Support", 9)}
    site = site_of(posts | theme | {"site/README.md": f"# Plain, a Jekyll theme\n\n{TEXT}"})
    assert sources(site) == set(posts) and tree(site) == []


def test_a_label_that_hardly_repeats_is_a_tag(site_of):
    files = {
        f"{'air' if at % 2 else 'sea'}/{at}.md": f"# Kites {at}\n\n**领域**: Wind {at}\n**arXiv**: 1901.{at + 1:05}\n\n{TEXT}"
        for at in range(12)
    }
    site = site_of(files)
    assert sorted(tree(site)) == [(None, "Air"), (None, "Sea")]
    assert site.paper("air/3.md")["tags"] == ["Wind 3"]


def test_a_folder_of_initials_is_in_capitals(site_of):
    assert tree(site_of({"air/a.md": note("Kites"), "nlp/c.md": note("Words", 3)})) == [(None, "Air"), (None, "NLP")]


def test_a_file_of_sections_has_a_paper_for_each(site_of):
    sections = "".join(
        f"## {name}, ICLR 2024\n\nPaper link - {arxiv(at + 1)}\n\n{TEXT}\n\n" for at, name in enumerate(NAMES[:3])
    )
    site = site_of({"air.md": f"# Air papers\n\n{sections}"})
    assert [(paper["title"], paper["venue"], paper["arxiv"], paper["source"]) for paper in site.papers] == [
        (name, "ICLR", f"1901.{at + 1:05}", "air.md") for at, name in enumerate(NAMES[:3])
    ]
    assert site.papers[1]["url"] == "air.html#slow-gliders-iclr-2024"
    assert len(site.page("air.html").css(".cite")) == 3 and site.dead_links() == []


def test_a_heading_that_the_notes_share_is_asked_about(collection):
    readme = "".join(f"- [{name}]({at}.md)\n" for at, name in enumerate(NAMES))
    collection.write({"README.md": readme} | {f"{at}.md": f"# Reading\n\n{TEXT}" for at in range(6)})
    assert 'titles = "index"' in run("review", collection.folder).stdout
    assert titles(collection.write({"notes.toml": 'titles = "index"'}).build()) == NAMES


def test_a_list_of_notes_elsewhere_is_an_index_of_read_papers(site_of):
    listed = "".join(f"- [{name}](https://example.org/notes/{at}.md)\n" for at, name in enumerate(NAMES[:3]))
    site = site_of({"README.md": f"# Air\n\n{listed}", "notes.toml": 'reading_list = "all"'})
    assert [(paper["title"], paper["source"], paper["read"]) for paper in site.papers] == [
        (name, None, True) for name in NAMES[:3]
    ]
    assert "https://example.org/notes/1.md" in site.read("index.html")


@pytest.mark.parametrize("title", ["About", "What is in this repository?", "Welcome"])
def test_a_readmes_stock_heading_does_not_name_the_site(collection, title):
    site = collection.write({"README.md": f"# {title}\n\n{TEXT}", "k.md": note("Fast Kites")}).build()
    assert site.texts("index.html", "title")[0].lower() == collection.folder.name.lower()


def test_a_schedule_keeps_every_cell_under_its_columns_name(site_of):
    readme = f"""
        # Kite club

        | Date | Paper | Presenter | Slides | Room |
        |---|---|---|---|---|
        | 4th July,2020 | [Fast Kites]({arxiv(1)}) | Ann | [pdf](https://example.org/s.pdf) | B2 |
        | 2020-07-11 | no meeting | | | |
        | 2099-01-08 | [Slow Gliders]({arxiv(2)}), [Calm Air]({arxiv(3)}) | Bo, Cy | | |
        | 2099-01-15 | TBD | Di | | |
    """
    site = site_of({"README.md": readme})
    assert [(paper["title"], paper["date"], paper["authors"]) for paper in site.papers] == [
        ("Fast Kites", "2020-07-04", []),
        ("Slow Gliders", "2099-01-08", []),
        ("Calm Air", "2099-01-08", []),
    ]
    assert site.texts("index.html", "tbody tr:first-child td") == ["4th July,2020", "Fast Kites", "Ann", "pdf", "B2"]
    assert len(site.texts("index.html", "tbody tr")) == 4
    assert site.texts("index.html", ".row") == []


def test_a_table_in_html_is_an_index_too(site_of):
    rows = "".join(
        f'<tr>\n<td>201{at}</td>\n<td>\n<a href="{at}.md">{name.replace(" ", "&nbsp;")}</a></td>\n</tr>\n'
        for at, name in enumerate(NAMES[:2])
    )
    readme = f"# Wind\n\n## Air\n\n<table>\n<tr><th>Year</th><th>Title</th></tr>\n{rows}</table>\n\nThe end.\n"
    site = site_of({"README.md": readme, "0.md": TEXT, "1.md": TEXT})
    assert [(paper["title"], paper["year"], paper["categories"]) for paper in site.papers] == [
        ("Fast Kites", 2010, ["Air"]),
        ("Slow Gliders", 2011, ["Air"]),
    ]
    assert site.page("index.html").css("table") and "The end." in site.read("index.html")


@pytest.mark.parametrize(
    "text",
    [
        "# Fast Kites\n\n## Summary\n\n## Method\n",
        f"---\nstatus: to-read\n---\n{TEXT}",
        f"---\nread: false\n---\n{TEXT}",
    ],
)
def test_a_note_that_is_not_yet_written_is_not_yet_read(site_of, text):
    site = site_of({"k.md": text, "g.md": note("Slow Gliders")})
    assert [site.paper(name)["read"] for name in ("k.md", "g.md")] == [False, True]
    assert ("Not yet read" in site.read("k.html")) == text.startswith("---")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("air/ch2vec.md", "# Ch2vec: Embedding Characters for Kites"),
        ("air/A Practical Guide.md", "# Training Large Stunt Kites: A Practical Guide"),
        ("air/learn.md", "---\ncategory: meta\n---\n# Learning to Learn to Fly"),
    ],
)
def test_a_word_that_pages_use_does_not_demote_a_titled_note(site_of, path, text):
    assert path in sources(site_of({**notes("air/{}.md"), path: f"{text}\n\n{TEXT}"}))


def test_a_diary_and_a_to_do_list_are_pages_among_notes(site_of):
    papers = notes("{}.md")
    others = {"journal/2020-01-02.md": TEXT, "TODO.md": "Kites at Night\n"}
    assert sources(site_of(papers | others)) == set(papers)


def test_a_layout_that_every_note_has_makes_no_pages(site_of):
    files = {f"{name}.md": f"---\nlayout: page\ntitle: {name} in Steady Wind\n---\n{TEXT}" for name in NAMES}
    assert sources(site_of(files)) == set(files)


def test_a_digests_last_words_are_no_paper(site_of):
    sections = "".join(f"## {name}, ICLR 2024\n\n{TEXT}\n\n" for name in NAMES)
    assert titles(site_of({"kites.md": f"# Kites\n\n{sections}## Closing thoughts\n\n{TEXT}"})) == NAMES


def test_a_link_after_a_headings_venue_leaves_neither_in_the_title(site_of):
    sections = (f"## {name}, ICLR, 2024, [paper]({arxiv(at + 1)})\n\n{TEXT}\n\n" for at, name in enumerate(NAMES))
    assert titles(site_of({"kites.md": f"# Kites\n\n{''.join(sections)}"})) == NAMES


def test_review_asks_about_a_stray_category_among_a_few_notes(collection):
    collection.write({**notes("{}.md", 3), "misc/sails.md": note("Red Sails", 9)})
    assert 'categories = "none"' in run("review", collection.folder).output


@pytest.mark.parametrize("cell", ["To be decided", "Holiday (no session)", "Exams - no meeting"])
def test_a_week_with_no_paper_is_kept_but_not_catalogued(site_of, cell):
    rows = f"| 2021-02-03 | [Fast Kites]({arxiv(1)}) | Ann |\n| 2021-02-10 | {cell} | Bo |\n"
    site = site_of({"README.md": f"# Club\n\n| Date | Paper | Presenter |\n|-|-|-|\n{rows}"})
    assert titles(site) == ["Fast Kites"]


def test_an_entry_keeps_the_words_of_its_image(site_of):
    index = "# Kites\n\n- [Slow Gliders](b.md) ![a glider at dusk](d.png)\n"
    site = site_of({"README.md": index, "b.md": note("Slow Gliders"), "d.png": "x"})
    assert titles(site) == ["Slow Gliders"]
    assert "a glider at dusk" in site.read("index.html")


def test_a_year_comes_off_a_title_that_starts_in_lower_case(site_of):
    files = {"README.md": "# Kites\n\n1. 2017 airKITE: Kites for All\n2. 2018 Slow Red Gliders\n"}
    files |= {"2017 airKITE Kites for All.md": TEXT, "2018 Slow Red Gliders.md": TEXT}
    assert [(bool(paper["source"]), paper["year"]) for paper in site_of(files).papers] == [(True, 2017), (True, 2018)]


def test_a_linked_paper_may_be_called_like_a_week_off(site_of):
    row = f"| 2021-02-03 | [No Class Left Behind]({arxiv(1)}) | Ann |\n"
    site = site_of({"README.md": f"# Club\n\n| Date | Paper | Presenter |\n|-|-|-|\n{row}"})
    assert titles(site) == ["No Class Left Behind"]


def test_a_subject_is_not_taken_for_a_page_by_its_name(site_of):
    files = {"Log.md": TEXT, "Small Talk/Chat.md": TEXT, "Small Talk/Gossip.md": TEXT}
    assert sources(site_of(files)) == set(files)


def test_a_page_in_the_menu_is_no_paper(site_of):
    files = {"kites.md": TEXT, "method.md": TEXT, "sails.md": note("Red Sails")}
    site = site_of(files | {"notes.toml": 'menu = ["method.md", "sails.md"]'})
    assert sources(site) == {"kites.md", "sails.md"}


def test_a_jekyll_site_has_its_papers_in_one_collection(site_of):
    papers = notes("_papers/{}.md") | {"_papers/6.md": "# Kites\n\nAuthors: Ann Roe, Bo Li"}
    loop = "# Authors\n\n{% for author in site.data.authors %} {{ author.name }} {% endfor %}"
    site = site_of(papers | notes("_staging/{}.md", 2) | {"authors.md": loop})
    assert sources(site) == set(papers) and site.has("_staging/0.html")
    assert "Roe" in site.read("authors.html") and "{% for" not in site.read("authors.html")


def test_a_topic_with_one_paper_is_still_a_category(site_of):
    files = notes("Air/kite{}/paper.md") | {"Sea/sail/paper.md": note("Sails", 9), "Sea/sail/images/plan/a.md": TEXT}
    site = site_of(files)
    assert tree(site) == [(None, "Air"), (None, "Sea")] and len(site.papers) == 7


def test_a_heading_that_only_says_read_is_no_category(site_of):
    readme = "# Kites\n\n# Finished Notes\n\n## Air\n\n- [Fast Kites](0.md)\n- [Slow Gliders](1.md)"
    assert tree(site_of(notes("{}.md", 2) | {"README.md": readme})) == [(None, "Air")]


@pytest.mark.parametrize("heading", ["Blogs/Journals/Books", "Useful Links", "Leaderboards", "其他资源"])
def test_a_list_of_other_things_adds_only_its_papers(site_of, heading):
    others = "- [Kite Ranks](https://example.org/a) by Ann Roe and Bo Li\n- [Wind Map](https://example.org/b)"
    site = site_of({"README.md": f"# Kites\n\n## {heading}\n\n- [Fast Kites]({arxiv(1)})\n{others}"})
    assert titles(site) == ["Fast Kites"]
    assert "Wind Map" in site.read("index.html")


def test_a_notice_that_opens_every_note_is_no_summary(site_of):
    notice = "Every figure below is taken from the paper itself."
    site = site_of({f"{at}.md": f"# {name}\n\n{notice}\n\n{TEXT}" for at, name in enumerate(NAMES)})
    assert notice not in site.read("index.html") and notice in site.prose("0.html").text()


def test_long_contents_stay_above_the_categories(site_of):
    topics = [f"Wind{letter}" for letter in "abcdefgh"]
    contents = "".join(f"- [{topic}](#{topic.lower()})\n" for topic in topics)
    body = "".join(f"## {topic}\n\n- [{topic} Kites]({arxiv(at)})\n\n" for at, topic in enumerate(topics))
    text = site_of({"README.md": f"# Kites\n\nHello.\n\n**Contents**\n\n{contents}\n{body}"}).texts(
        "index.html", "main"
    )[0]
    assert text.index("Hello.") < text.index("Contents") < text.index("0 of 8 papers") < text.index("Windh Kites")


def test_a_free_text_category_is_shown_once(site_of):
    site = site_of({f"{at}.md": f"# Kite {at}\n\nField: wind{at}\n\n{TEXT}" for at in range(10)})
    assert site.texts("3.html", ".details dd") == ["wind3"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# Fast Kites, NeurIPS 2019 (2)", {"title": "Fast Kites", "venue": "NeurIPS", "year": 2019}),
        ("# 2019 Fast Kites at Sea", {"title": "Fast Kites at Sea", "year": 2019}),
        ("# 2019 Kite Flying Challenge", {"title": "2019 Kite Flying Challenge"}),
        ("# Fast Kites\n\nCarnegie Mellon, 2019", {"authors": []}),
        ("# Fast Kites\n\nGeorgia Tech, 2019", {"authors": []}),
        ("# Fast Kites\n\nANN ROE, BO LI, and CY FOX", {"authors": ["Ann Roe", "Bo Li", "Cy Fox"]}),
        ("# Fast Kites\n\nCNN, RNN, and GAN", {"authors": []}),
        (f"# Fast Kites\n\n## Start\n\n* [Link To Paper]({arxiv(1)})", {"arxiv": "1901.00001"}),
        (f"---\ntags: [paper]\nsources: [a.tar, '{arxiv(1)}']\n---\n# Fast Kites", {"arxiv": "1901.00001"}),
        (f"---\ntags: [wind]\nsources: [a.tar, '{arxiv(1)}']\n---\n# Fast Kites", {"arxiv": None}),
    ],
)
def test_what_stands_around_a_title(site_of, text, expected):
    paper = site_of({"k.md": f"{text}\n\n{TEXT}"}).paper("k.md")
    assert {key: paper[key] for key in expected} == expected


def test_a_state_before_a_title_is_no_part_of_it(site_of):
    site = site_of({"README.md": f"# Kites\n\n- [TODO] Fast Kites [[paper]({arxiv(1)})]"})
    assert titles(site) == ["Fast Kites"]


def test_a_folders_readme_may_be_the_note_and_its_other_files_pages(site_of):
    readme = f"# Fast Kites in a Steady Wind\n\nAuthors: Ann Roe, Bo Li\n\n{TEXT}"
    site = site_of(notes("kite{}/README.md") | {"fast/README.md": readme, "fast/my-trial.md": TEXT})
    assert {"fast/README.md", "fast/my-trial.md"} & sources(site) == {"fast/README.md"}


@pytest.mark.parametrize(("starts", "years"), [("1803 2004 2106", [2018, 2020, 2021]), ("1998 2004", [1998, 2004])])
def test_the_other_names_tell_a_month_from_a_year(site_of, starts, years):
    site = site_of({f"{start}_{name} at Sea.md": TEXT for start, name in zip(starts.split(), NAMES, strict=False)})
    assert [each["year"] for each in site.papers] == years
    assert titles(site)[0] == "Fast Kites at Sea"


@pytest.mark.parametrize(
    "entry",
    [
        f"24 Jun 2014, 41 citations: [Fast Kites at Sea]({arxiv(1)}): they are fast",
        f"[1901.00001]({arxiv(1)}) Fast Kites at Sea",
    ],
)
def test_an_entry_gives_its_title_alone(site_of, entry):
    assert titles(site_of({"README.md": f"# Kites\n\n- {entry}"})) == ["Fast Kites at Sea"]


def test_dots_for_spaces_and_escaped_braces(site_of):
    record = r"@inproceedings{a, title={Fast Kites at Sea}, booktitle={$\{$WIND$\}$ Symposium}, year={2019}}"
    paper = site_of({"k.md": f"# Fast.Kites.at.Sea\n\n{TEXT}\n\n```\n{record}\n```"}).paper("k.md")
    assert (paper["title"], paper["venue"]) == ("Fast Kites at Sea", "WIND Symposium")


def test_a_stray_file_above_the_folders_of_notes_is_asked_about(collection):
    papers = {f"Air/kite{at}.md": TEXT for at in range(20)} | {"Fast Kites in a Steady Wind.md": TEXT}
    assert (
        "house-style.md: House style"
        in run("review", collection.write(papers | {"house-style.md": TEXT}).folder).stdout
    )


def test_hexos_own_files_are_left_out(site_of):
    scaffolds = {f"scaffolds/{name}.md": "---\ntitle: {{ title }}\ntags:\nx\n---" for name in ("draft", "page", "post")}
    theme = {f"themes/wind/{name}/a.md": TEXT for name in ("layout", "languages", "source")}
    site = site_of(scaffolds | theme | {"source/_posts/k.md": note("Fast Kites")})
    assert sources(site) == {"source/_posts/k.md"} and not site.has("themes")


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("k.md", "---\ntitle: ISSCC-2020 Fast Kites\n---", ("Fast Kites", "ISSCC", 2020)),
        ("k.md", "# CVPR2020 Workshop on Kites", ("CVPR2020 Workshop on Kites", None, None)),
        ("ICCV/2019/Kites_ A Study.md", "", ("Kites: A Study", "ICCV", 2019)),
        ("RecSys/2019/k.md", "# Fast Kites", ("Fast Kites", None, None)),
    ],
)
def test_a_venue_before_a_title_or_in_its_folders(site_of, path, text, expected):
    paper = site_of({path: f"{text}\n\n{TEXT}"}).paper(path)
    assert (paper["title"], paper["venue"], paper["year"]) == expected


def test_a_leaderboard_lists_no_papers(site_of):
    rows = "".join(f"| [Kite-{at}]({arxiv(at)}) | 7{at}.1 | 9{at}.5 |\n" for at in range(3))
    readme = f"# Kites\n\n- [Fast Kites]({arxiv(9)})\n\n| Method | Top-1 | Top-5 |\n|---|---|---|\n{rows}"
    site = site_of({"README.md": readme})
    assert titles(site) == ["Fast Kites"] and "92.5" in site.read("index.html")


def test_a_copy_of_the_paper_in_its_notes_folder_is_a_page(site_of):
    text = f"# Fast Kites in a Steady Wind\n\nAuthors: Ann Roe, Bo Li\n\narXiv: 1901.00001\n\n{TEXT}"
    assert sources(site_of({"kites/README.md": text, "kites/source/text.md": text})) == {"kites/README.md"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# Fast Kites `2020`", {"title": "Fast Kites", "year": 2020}),
        ("---\ntitle: Fast Kites（CVPR，2015）\n---", {"title": "Fast Kites", "venue": "CVPR", "year": 2015}),
        ("---\ntitle: Fast Kites (IJCV 2020)\n---\nYear: 2021", {"venue": "IJCV", "year": 2021}),
        ("# Fast Kites\n\n#### Roe, Fox (2010)", {"authors": []}),
        ("# Fast Kites\n\nAnn Roe, Bo Fox (2010)", {"authors": ["Ann Roe", "Bo Fox"]}),
    ],
)
def test_a_year_or_a_venue_beside_a_title(site_of, text, expected):
    paper = site_of({"k.md": f"{text}\n\n{TEXT}"}).paper("k.md")
    assert {key: paper[key] for key in expected} == expected


def test_a_line_that_repeats_the_title_is_no_summary(site_of):
    title = "Fast Kites in a Steady Wind"
    (row,) = site_of({"k.md": f"# {title}\n\nSee {title}\n\n{TEXT}"}).texts("index.html", ".row")
    assert row.count(title) == 1 and "pull on a string" in row


def test_a_book_that_is_mostly_about_other_things_has_no_empty_categories(site_of):
    outline = (
        "- [Air](air/README.md)\n  - [Fast Kites](air/0.md)\n  - [Slow Gliders](air/1.md)\n  - [Calm Air](air/2.md)\n"
    )
    files = notes("air/{}.md", 3) | {"air/README.md": "# Air"}
    for name in ("Knots", "Shops"):
        outline += f"- [{name}]({name}/README.md)\n  - [About]({name}/about.md)\n"
        files |= {f"{name}/README.md": f"# {name}", f"{name}/about.md": TEXT}
    assert tree(site_of(files | {"SUMMARY.md": f"# Summary\n\n{outline}"})) == [(None, "Air")]


def test_a_title_that_heads_a_note_twice_is_one_paper(site_of):
    page = "# Fast Kites\n\nAnn Roe, Bo Li, ICCV 2019\n\n" + "Kites fly well in a steady wind. " * 8 + "\n\n"
    assert [paper["url"] for paper in site_of({"k.md": page * 2}).papers] == ["k.html"]


def test_a_list_that_is_titled_after_a_venue_is_no_note_and_keeps_its_title(site_of):
    entries = "".join(f"- [Kites of Kind {n}](https://arxiv.org/abs/1901.000{n})\n" for n in range(10, 22))
    site = site_of(
        {
            "README.md": "# Kites\n\n- [More](lists/a.md)\n- [Others](lists/b.md)",
            "lists/a.md": f"# CVPR2019 Kites and Other Things\n\n{entries}",
            "lists/b.md": f"---\ntitle: ICCV2019 Kites and Other Things\n---\n{entries}",
        }
    )
    assert [paper["source"] for paper in site.papers] == [None] * 12
    assert site.texts("lists/b.html", "h1") == ["ICCV2019 Kites and Other Things"]


def test_a_link_to_a_venues_withheld_list_is_no_paper(site_of):
    venues = ("ICCV2019", "CVPR2020")
    files = {f"{each}/index.md": "# All of them" for each in venues} | {"ICCV2019/k.md": "# Fast Kites\n\nThey fly."}
    readme = "# Kites\n\n" + "".join(f"### 📷 [{each}]({each}/index.md)\n\nMany.\n\n" for each in venues)
    site = site_of(files | {"README.md": readme, ".gitignore": "index.md"})
    assert [paper["title"] for paper in site.papers] == ["Fast Kites"]


@pytest.mark.parametrize(
    ("opening", "section"),
    [
        ("# Air\n\n", "## {}\n\nPaper: {}\n\nThey fly.\n\n"),
        ("", "## [{}]({})\n\nThey fly well, and one can steer them by pulling on the strings.\n\n"),
        ("", "# {}\n\n{}\n\nThey fly.\n\n"),
    ],
)
def test_brief_sections_on_several_papers_are_not_one_paper(site_of, opening, section):
    site = site_of({"air.md": opening + "".join(section.format(NAMES[at], arxiv(at)) for at in range(3))})
    assert [(paper["title"], paper["arxiv"]) for paper in site.papers] == [
        (NAMES[at], f"1901.{at:05}") for at in range(3)
    ]


def test_two_titles_in_a_row_head_one_note(site_of):
    text = f"## [Fast Kites]({arxiv(1)})\n## [Slow Gliders]({arxiv(2)})\n\n{TEXT}"
    assert [paper["url"] for paper in site_of({"k.md": text}).papers] == ["k.html"]


@pytest.mark.parametrize(
    ("main", "second"),
    [("k.md", "k.zh.md"), ("k/k.md", "k/second part.md"), ("k/README.md", "k/README.zh.md")],
)
def test_a_papers_second_file_is_a_page(site_of, main, second):
    text = f"\n\nAuthors: Ann Roe, Bo Li\n\narXiv: 1901.00001\n\n{TEXT}"
    site = site_of({main: f"# Fast Kites{text}", second: f"# 快速风筝{text}"})
    assert [paper["source"] for paper in site.papers] == [main]
    assert "pull on a string" in site.read(second.removesuffix(".md") + ".html")


@pytest.mark.parametrize("number", [1, 2])
def test_a_topic_named_after_a_paper_keeps_its_other_papers(site_of, number):
    files = {"kites/kites.md": note("Fast Kites"), "kites/gliders.md": note("Slow Gliders", number)}
    assert sources(site_of(files)) == set(files)


def test_the_first_of_a_lists_topics_is_not_its_title(site_of):
    topics = (f"# {topic}\n\n- [{NAMES[at]}]({arxiv(at)})\n\n" for at, topic in enumerate(["Wind", "Rain", "Fog"]))
    site = site_of({"Weather.md": "".join(topics)})
    assert tree(site) == [(None, "Weather"), ("Weather", "Wind"), ("Weather", "Rain"), ("Weather", "Fog")]


def test_a_plain_page_keeps_its_titles_link_to_a_file(site_of):
    page = f"---\ntype: page\n---\n# [Wind](wind.pdf)\n\n{TEXT}\n"
    site = site_of({**notes("{}.md"), "wind.md": page, "wind.pdf": "%PDF-1.4\n"})
    assert "wind.md" not in sources(site)
    assert site.texts("wind.html", 'a[href="wind.pdf"]') == ["PDF"]


def test_the_bullets_around_a_digests_sections_make_no_rows(site_of):
    titles = ["Steering Kites by Strings", "Measuring Gliders in Calm Air", "Red Sails at Sea"]
    sections = "".join(f"## {title}, ICLR 2020\n\n{'They fly far. ' * 20}\n\n" for title in titles)
    text = f"# Wind\n\n## Ideas\n\n- https://arxiv.org/abs/1901.00010 -- ask about this one\n\n{sections}"
    site = site_of({"README.md": "# Mine\n", "wind.md": text})
    assert [paper["title"] for paper in site.papers] == titles and "ask about this one" in site.read("wind.html")


def test_a_chapters_own_list_files_its_papers_under_the_outlines_name(site_of):
    notes = {f"air/{at}.md": f"# [Kite {at}](https://arxiv.org/abs/1901.0000{at})\n\nGood." for at in range(3)}
    entries = [f"- [Kite {at}]({at}.md)\n" for at in range(3)]
    outline = "- [Wind and Air](air/all.md)\n" + "".join(f"  {each}".replace("](", "](air/") for each in entries)
    site = site_of(notes | {"SUMMARY.md": f"# Summary\n\n{outline}", "air/all.md": "# Air\n\n" + "".join(entries)})
    assert [paper["categories"] for paper in site.papers] == [["Wind and Air"]] * 3


ADDRESS_OVER_REMARKS = (
    f"# Fast Kites\n- {arxiv(1)}\nDoes it need wind?\n- Slow Gliders in Calm Air {arxiv(2)}\n- Red Sails {arxiv(3)}\n"
)
TITLE_UNDER_INFO = f"## Verdict\n\n{TEXT}\n\n## Paper info\n\n- Title: Fast Kites\n- Link: {arxiv(1)}\n"


def test_a_note_that_opens_with_its_papers_address_is_no_list(site_of):
    (paper,) = site_of({"kites.md": ADDRESS_OVER_REMARKS}).papers
    assert (paper["source"], paper["title"], paper["arxiv"]) == ("kites.md", "Fast Kites", "1901.00001")


def test_a_title_under_paper_info_is_offered_in_place_of_the_heading(collection):
    site = collection.write(
        {"kites.md": f"# Weekly Teardown\n\n{TITLE_UNDER_INFO}".replace("Kites", "Kites at Sea")}
    ).build()
    assert titles(site) == ["Weekly Teardown"]
    assert 'title = "Fast Kites at Sea"' in run("review", collection.folder).stdout


TITLES_ALONE = "".join(f"## Steering {name} by Strings\n\n{TEXT}\n\n" for name in NAMES[:3])


def test_a_file_on_several_papers_is_offered_as_a_digest_and_becomes_one(collection):
    collection.write({"wind.md": f"# Wind\n\n{TITLES_ALONE}## Open questions\n\n{TEXT}"})
    assert 'type = "digest"' in run("review", collection.folder).stdout
    site = collection.write({"notes.toml": '[files."wind.md"]\ntype = "digest"'}).build()
    assert titles(site) == [f"Steering {name} by Strings" for name in NAMES[:3]]


def test_type_makes_a_list_of_a_file_that_reads_as_a_note(site_of):
    text = f"---\ntype: index\n---\n# Wind\n\n{TEXT}\n\n- [Fast Kites]({arxiv(1)})\n"
    assert [(each["title"], each["source"]) for each in site_of({"wind.md": text}).papers] == [("Fast Kites", None)]


@pytest.mark.parametrize(
    "text",
    [
        ADDRESS_OVER_REMARKS,
        "".join(f"## {NAMES[at]}\n- {arxiv(at)}\n{TEXT}\n\n" for at in range(3)),
        f"# 2024-01-05\n\n{TITLE_UNDER_INFO}",
        f"---\ntype: digest\n---\n{TITLES_ALONE}",
    ],
)
def test_weak_signs_of_a_paper_make_no_days_note_public(site_of, text):
    site = site_of(notes("{}.md") | {"2024-01-05.md": text})
    assert site.has("0.html") and not site.has("2024-01-05.html")


def test_a_digest_beside_notes_with_files_is_asked_about(collection):
    sections = "".join(f"## Pick: {NAMES[at]} at Sea\n\narXiv: {arxiv(at + 1)}\n\n{TEXT}\n\n" for at in range(3))
    collection.write(notes("{}.md", 2) | {"queue.md": f"# Queue\n\n{sections}"})
    assert "What is queue.md?" in run("review", collection.folder).stdout
    assert titles(collection.write({"notes.toml": '[files."queue.md"]\ntype = "page"'}).build()) == NAMES[:2]


def test_chapters_are_pages_even_where_no_file_names_a_paper(site_of):
    files = {f"knots/ch{at}-tying.md": f"# How to Tie {NAMES[at]} Down\n\n{TEXT}" for at in range(3)}
    assert sources(site_of(files | {"kites.md": f"# Fast Kites in a Steady Wind\n\n{TEXT}"})) == {"kites.md"}


def test_review_asks_whether_a_folders_prose_readme_is_its_note(collection):
    prose = "A kite turns sooner when its string is short, which they show in a steady wind."
    files = {"kites/README.md": f"# Fast Kites\n\n{prose}", "kites/more.md": f"# What I Still Want to Know\n\n{TEXT}"}
    collection.write(files | {"air/README.md": f"# Air\n\n{prose}\n\n- [Fast Kites](0.md)"} | notes("air/{}.md", 2))
    asked = run("review", collection.folder).stdout
    assert "[index] kites/README.md" in asked and "air/README.md" not in asked
    collection.write({"notes.toml": '[files."/kites/README.md"]\ntype = "paper"\n'})
    assert sources(collection.build()) == {"kites/README.md", "air/0.md", "air/1.md"}


def test_a_list_of_family_names_is_not_cut_into_a_title_and_authors(site_of):
    site = site_of({"README.md": "# Kites\n\n- Credit: Roe, Li, Fox, Wu, et al.\n- Fast Kites, Roe et al.\n"})
    assert titles(site) == ["Fast Kites"]


@pytest.mark.parametrize(
    "entry",
    [
        f"[[arXiv:1901.00001]Fast Kites at Sea]({arxiv(1)})",
        f'**A. Roe and B. Li, "Fast Kites at Sea," in Wind Letters, 2019. [[link]]({arxiv(1)})**',
    ],
)
def test_an_entry_with_an_id_first_or_all_in_bold_finds_its_note(site_of, entry):
    site = site_of({"README.md": f"# Kites\n\n- {entry}\n", "k.md": f"# Fast Kites at Sea\n\n{TEXT}"})
    assert [(paper["source"], paper["arxiv"]) for paper in site.papers] == [("k.md", "1901.00001")]


def test_a_year_and_an_author_come_off_a_title_and_stay_on_the_page(site_of):
    site = site_of({"k.md": f"# Fast Kites (2019, Roe and Li)\n\n{TEXT}"})
    assert (titles(site), site.papers[0]["year"]) == (["Fast Kites"], 2019)
    assert "Roe and Li" in site.page("k.html").css_first(".card").text()


@pytest.mark.parametrize("line", ["[[paper](https://example.org/a.pdf)] A. Roe, ICCV, 2007", "Authors: Ann Roe, Bo Li"])
def test_a_line_about_a_paper_that_it_does_not_name_is_no_row(site_of, line):
    site = site_of({"README.md": f"# Kites\n\n### How to Fly a Kite\n- {line}"})
    assert site.papers == [] and "Roe" in site.texts("index.html", "main li")[0]


@pytest.mark.parametrize(
    "remark",
    [
        "### Fast Kites\n- Authors: Ann Roe\n- Date: [[2024-01-05]]",
        '<details><summary><a href="0.md">Fast Kites</a></summary>\n\n- See [[2024-01-05]]\n\n</details>',
    ],
)
def test_a_remark_on_a_paper_does_not_list_the_day_that_it_links_to(site_of, remark):
    site = site_of(notes("{}.md") | {"README.md": f"# Kites\n\n{remark}\n", "2024-01-05.md": TEXT})
    assert site.has("0.html") and not site.has("2024-01-05.html")


def test_review_does_not_ask_about_a_folders_readme_that_lists_a_paper(collection):
    readme = f"# Index\n\n{TEXT}\n\n- [Slow Gliders in Calm Air]({arxiv(2)})\n"
    collection.write({"air/README.md": readme, "air/k.md": f"# Fast Kites in a Steady Wind\n\n{TEXT}"})
    assert "air/README.md?" not in run("review", collection.folder).stdout


@pytest.mark.parametrize(("path", "top"), [("kite-notes.md", ""), ("sails.md", "---\nlayout: page\n---\n")])
def test_a_page_by_a_weak_sign_is_asked_about(collection, path, top):
    collection.write({**notes("{}.md", 3), path: top + TEXT})
    assert path not in sources(collection.build()) and f"What is {path}?" in run("review", collection.folder).stdout
