"""What comes off a title, what stays on it, and how an entry finds the note that words it otherwise."""

import pytest
from support import run

TEXT = "They pull on a string until the kite turns, and measure how long that takes in a steady wind."
TITLE = "Steering Kites by Their Strings"
OTHERS = ["Slow Gliders in Calm Air", "Red Sails on Tall Masts", "Long Strings for Small Hands"]
FIVE = [*OTHERS, TITLE, "Calm Air"]
ARXIV = "https://arxiv.org/abs/1901.00010"


def titles(site):
    return sorted(paper["title"] for paper in site.papers)


def numbered(headings):
    return {f"{at}.md": f"# {heading}\n\n{TEXT}" for at, heading in enumerate(headings)}


@pytest.mark.parametrize(
    ("heading", "facts", "beside"),
    [
        ("{}. Roe, A., & Li, B.", {"authors": ["A. Roe", "B. Li"]}, []),
        ("Roe, A., & Li, B. (2019). {}", {"authors": ["A. Roe", "B. Li"], "year": 2019}, []),
        ("{} by Roe et. al.", {"authors": ["Roe"], "et_al": True}, []),
        ("{} (Roe and Li, 2019)", {"year": 2019}, ["(Roe and Li, 2019)"]),
        ("{}(KITE 2016)", {"year": 2016, "venue": "KITE"}, []),
        ("{} ICRA2018", {"year": 2018, "venue": "ICRA"}, []),
        ("{} KITE’20", {"year": 2020, "venue": "KITE"}, []),
        ("{}. KITE May 2017", {"year": 2017}, ["KITE May 2017"]),
        ("{}（用线控制风筝）", {}, ["（用线控制风筝）"]),
        ("{} 用线控制风筝", {}, ["用线控制风筝"]),
        ("用线控制风筝-{}", {}, ["用线控制风筝"]),
        ("Overview of 《{}》", {}, ["Overview of"]),
        ("{}（关于 $x^2$ 的笔记）", {}, ["（关于 x2 的笔记）"]),
        ("068 {}", {}, ["068"]),
    ],
)
def test_what_is_evidently_no_title_becomes_a_fact_or_stands_beside_it(site_of, heading, facts, beside):
    site = site_of({"k.md": f"# {heading.format(TITLE)}\n\n{TEXT}"})
    assert site.paper("k.md").items() >= ({"title": TITLE} | facts).items()
    assert (site.texts("k.html", "h1"), site.texts("k.html", ".kicker, .subtitle")) == ([TITLE], beside)


@pytest.mark.parametrize(
    "title",
    [
        "Kite Accidents on Public Beaches (1990–2019)",
        "Kite Accidents on Public Beaches. Results from the 2015 Survey",
        "Kites in Good (Coastal) Wind",
        "Kites at Sea - Steering Wheels and Pulling Strings",
        "KiteNet: Better, Faster, Stronger",
        "[MASK] Is All a Kite Needs",
        "(+) Strand Kites in a Steady Wind",
        "The Age of Paper Kites (1918 – 1933)",
        "风筝发展研究（1978—2018）",
        "The Syntax and Semantics of 把 in Kite Songs",
        "Long Short Term Memory 在风筝控制中的应用",
        "Proof-of-Flight: 用线控制风筝的方法",
        "Bag of Visual Words を用いた凧の分類",
        "Kite Wounds Infected by MRSA, C. difficile and VRE",
        "Kite Sales in China, Japan, U.S. and Europe",
        "A Flaw in a Kite by Roe et al. for Open Water",
        "The Long Kite Road to NAFTA '94",
        "Kites Seen Against a Pulsar, PSR 1913+16",
        "Kites over the Barricades of Paris. Mai 1968",
        "Kites for a Better World (Agenda 2030)",
        "The Kite as a Sign of Ren (仁)",
        "First Record of Milvus ventosus (Roe, 1931)",
        "Kites and Fantasy: A. B. C. Roe, D. E. Li",
        "100 Years of Kites at Sea",
        "Do Kites Fly by Night? A Study of Wind",
        "Steering Kites with Neural Network를 이용한 연구",
    ],
)
def test_a_title_that_only_looks_so_stays_whole(site_of, title):
    paper = site_of({"k.md": f"# {title}\n\n{TEXT}"}).paper("k.md")
    assert (paper["title"], paper["authors"], paper["year"]) == (title, [], None)


def test_a_stated_title_and_a_link_by_the_heading_are_untouched(site_of):
    files = {"k.md": f"# 068 {TITLE}", "g.md": f"---\ntitle: 007 {OTHERS[0]}\n---\n[[068 {TITLE}]]"}
    site = site_of(files)
    assert titles(site) == [f"007 {OTHERS[0]}", TITLE]
    assert site.prose("g.html").css_first("a").attributes["href"] == "k.html"


def test_a_files_name_and_a_digests_section_are_read_alike(site_of):
    sections = "".join(f"## {title}（风筝）\n\n{ARXIV}{at}\n\n{TEXT * 2}\n\n" for at, title in enumerate(OTHERS))
    site = site_of({f"{TITLE}(KITE 2016).md": TEXT, "air.md": f"# Air\n\n{sections}"})
    assert titles(site) == sorted([TITLE, *OTHERS])


@pytest.mark.parametrize(("label", "beside"), [("Crítica: ", "Crítica"), ("Week {}: ", "Week 1"), ("{}. ", "1")])
def test_a_label_that_most_headings_share_is_their_templates(site_of, label, beside):
    site = site_of(numbered(label.format(at) + title for at, title in enumerate(FIVE, 1)))
    assert (titles(site), site.texts("0.html", ".card .kicker")) == (sorted(FIVE), [beside])


@pytest.mark.parametrize(
    "headings",
    [
        [f"SoK: {title}" for title in FIVE],
        [f"Sepsis: {title}" for title in OTHERS],
        [*(f"Position: {title}" for title in FIVE), *OTHERS],
    ],
)
def test_a_name_or_a_label_of_a_few_stays_in_their_titles(site_of, headings):
    assert titles(site_of(numbered(headings))) == sorted(headings)


@pytest.mark.parametrize("text", ["# Reading Report\n\n{}", "# 大概\n\n{}\n\n# 方法"])
def test_a_short_heading_that_notes_share_gives_way_to_their_names(site_of, text):
    site = site_of({f"{title}.md": text.format(TEXT) for title in OTHERS})
    assert titles(site) == sorted(OTHERS)
    assert site.prose(f"{OTHERS[0]}.html").css_first("h2").text() == text.split("\n")[0][2:]


def test_two_peoples_notes_keep_the_short_title_that_they_share(site_of):
    files = {f"kitenet/{name}.md": f"# KiteNet\n\n{TEXT}\n\n# Doubts" for name in ("ann", "bo")}
    assert titles(site_of(files)) == ["KiteNet", "KiteNet"]


def test_a_heading_that_is_the_files_name_is_read_as_one(site_of):
    paper = site_of({"2019-07-03-fast-kites.md": f"# 2019-07-03-fast-kites.md\n\n{TEXT}"}).papers[0]
    assert paper["title"] == "Fast kites"


def test_a_remark_after_the_papers_address_is_no_title(site_of):
    site = site_of({"k.md": f"# {TITLE}\n\npaper: {ARXIV}, by Wind Lab\n\n{TEXT}"})
    assert (titles(site), site.paper("k.md")["arxiv"]) == ([TITLE], "1901.00010")
    assert "by Wind Lab" in site.texts("k.html", "main")[0]


@pytest.mark.parametrize(("title", "authors"), [("Titre ", "Auteurs"), ("Título", "Autores"), ("Titel", "Autoren")])
def test_a_title_may_be_labelled_in_a_european_language(site_of, title, authors):
    paper = site_of({"k.md": f"{title}: {TITLE}\n{authors}: Ann Roe, Bo Li\n\n{TEXT}"}).paper("k.md")
    assert (paper["title"], paper["authors"]) == (TITLE, ["Ann Roe", "Bo Li"])


@pytest.mark.parametrize(
    ("listed", "heading"),
    [
        (f"{TITLE} (KiteNet)", TITLE),
        (f"[KiteNet] {TITLE}", TITLE),
        (f"{TITLE}, Roe et al, 2019. Method: pulling", TITLE),
    ],
)
def test_an_entry_that_words_a_title_otherwise_makes_no_second_row(site_of, listed, heading):
    site = site_of({"README.md": f"# Wind\n\n- {listed} [[paper]({ARXIV})]", "k.md": f"# {heading}\n\n{TEXT}"})
    assert [(paper["source"], paper["arxiv"]) for paper in site.papers] == [("k.md", "1901.00010")]


@pytest.mark.parametrize(
    ("listed", "heading"),
    [(f"KiteNet: {TITLE}", "KiteNet"), (f"{TITLE} (II)", TITLE), (f"{TITLE} - Reply", TITLE), (TITLE, f"[Re] {TITLE}")],
)
def test_two_papers_that_share_a_part_of_their_titles_stay_two(site_of, listed, heading):
    site = site_of({"README.md": f"# Wind\n\n- {listed} [[paper]({ARXIV})]", "k.md": f"# {heading}\n\n{TEXT}"})
    assert titles(site) == sorted([listed, heading])


def test_an_entry_that_links_to_a_papers_folder_finds_the_note_in_it(site_of):
    readme = f"# Wind\n\n- [{TITLE}](first/), Roe et al., ICCV 2019"
    site = site_of({"README.md": readme, "first/roe.md": TEXT, "second/li.md": f"# {OTHERS[0]}\n\n{TEXT}"})
    assert (len(site.papers), site.paper("first/roe.md")["title"]) == (2, TITLE)


@pytest.mark.parametrize("heading", [f"{TITLE}. Roe, A., & Li, B.", "Lunch at the Wind Lab KITE’20"])
def test_names_or_a_venue_in_a_heading_do_not_publish_a_day(site_of, heading):
    site = site_of({"2024-03-05.md": f"# {heading}\n\n{TEXT}", "k.md": f"# {OTHERS[0]}"})
    assert not site.has("2024-03-05.html")


@pytest.mark.parametrize("listed", [f"{TITLE} (WIP, 2024)", f"{TITLE}（草稿）"])
def test_a_label_in_an_entrys_title_keeps_a_draft_private(site_of, listed):
    site = site_of({"README.md": f"# Wind\n\n- [{listed}](kites_draft.md)", "kites_draft.md": TEXT})
    assert not site.has("kites_draft.html")


def test_a_folder_of_one_note_is_no_category_until_the_author_says_so(collection):
    collection.write(numbered(OTHERS) | {"kites/k.md": f"# {TITLE}\n\n{TEXT}"})
    assert collection.build().catalogue["categories"] == []
    asked = run("review", collection.folder).stdout
    assert f"Kites: {TITLE}" in asked and 'categories = "folders"' in asked
    site = collection.write({"notes.toml": 'categories = "folders"'}).build()
    assert [each["name"] for each in site.catalogue["categories"]] == ["Kites"]


@pytest.mark.parametrize(
    "top", ["* {}\n* Ann Roe, Bo Li", "#### {}\n\n### Method", "# Overview\n\n[{}](" + ARXIV + ") is fine."]
)
def test_review_offers_a_line_at_the_top_where_only_a_files_name_gave_the_title(collection, top):
    collection.write({"roe19.md": f"{top.format(TITLE)}\n\n{TEXT}"})
    assert f"'Roe19' or '{TITLE}'" in run("review", collection.folder).stdout


@pytest.mark.parametrize(
    "top",
    ["# Mask Kites\n\nAn improved kite for calm air", "# Kites: Better, Faster, Stronger", f"# {TITLE} - A Survey"],
)
def test_review_does_not_ask_about_an_ordinary_title(collection, top):
    collection.write({"k.md": f"{top}\n\n{TEXT}"})
    assert "Which title" not in run("review", collection.folder).stdout


def test_a_minor_heading_that_starts_with_the_files_name_is_its_title(site_of):
    assert titles(site_of({"kitenet.md": f"## KiteNet Revisited\n\n{TEXT}\n\n## Method"})) == ["KiteNet Revisited"]


def test_an_id_under_the_label_paper_is_no_title(site_of):
    site = site_of({"k.md": f"# {TITLE}\n\n**Paper:** arXiv:1901.00010v1 (2 January 2019)\n\n{TEXT}"})
    assert (titles(site), site.paper("k.md")["arxiv"]) == ([TITLE], "1901.00010")


def test_the_name_of_an_emoji_shows_in_no_title_and_stays_in_an_anchor(site_of):
    readme = "# Wind :fire:\n\n[Go](#tv-kites)\n\n## :tv: Kites\n\n- [Fast Kites](k.md)"
    site = site_of({"README.md": readme, "k.md": f"# :boom: Fast Kites\n\n{TEXT}"})
    assert (site.texts("index.html", "h1"), titles(site)) == (["Wind 🔥"], ["Fast Kites"])
    assert [each["name"] for each in site.catalogue["categories"]] == ["Kites"]
    assert site.page("index.html").css("#tv-kites") and not site.stderr and not site.texts("k.html", ".subtitle")


@pytest.mark.parametrize("first", [f"Ann Roe wrote it: {TITLE.lower()}, in the Journal of Wind.", f"##{TEXT}"])
def test_a_summary_is_neither_the_citation_nor_a_headings_marks(site_of, first):
    site = site_of({"k.md": f"# {TITLE}\n\nGood.\n\n{first}\n\n{TEXT}"})
    assert site.texts("index.html", ".remark") == [TEXT]


@pytest.mark.parametrize("entry", ["[{}]({})", "#### [{}]({})", "- [{}]({}) ![](k.png)\n  - Good"])
def test_an_entry_that_stays_as_typed_leads_to_its_note_and_is_not_repeated(site_of, entry):
    site = site_of({"README.md": f"# Wind\n\n{entry.format(TITLE, ARXIV)}", "k.md": f"# {TITLE}\n\n{TEXT}"})
    main = site.texts("index.html", "main")[0]
    assert main.count(TITLE) == 1 and "Our note" in main.partition("Good")[0]


def test_a_papers_folder_may_end_in_a_word_for_pages(site_of):
    site = site_of({f"{TITLE} in Books/k.md": f"# {TITLE}\n\n{TEXT}", "g.md": f"# [{OTHERS[0]}]({ARXIV})"})
    assert titles(site) == sorted([TITLE, OTHERS[0]])


@pytest.mark.parametrize("address", ["https://proceedings.mlr.press/", "https://arxiv.org/search/?query=kites"])
def test_a_link_to_an_archives_front_page_or_search_cites_no_paper(site_of, address):
    site = site_of({"README.md": f"# Wind\n\n- [{TITLE}]({ARXIV})\n\nAlso:\n\n- [All New Work on Kites]({address})"})
    assert titles(site) == [TITLE]


def test_a_heading_left_from_a_copied_note_gives_way_to_the_files_name(site_of):
    site = site_of({f"{name}.md": f"# {TITLE}\n\n{TEXT}" for name in (TITLE, OTHERS[0], "bo")})
    assert titles(site) == sorted([TITLE, TITLE, OTHERS[0]])


def test_a_plain_page_keeps_its_whole_heading(site_of):
    site = site_of({"g.md": f"---\ntype: page\n---\n# Our Trip to the Coast (KITE 2016)\n\n{TEXT}"})
    assert site.texts("g.html", "h1") == ["Our Trip to the Coast (KITE 2016)"]


def test_words_that_lose_to_stated_facts_or_come_off_a_files_name_stay_on_the_page(site_of):
    stated = f"---\nauthors: [Cy Wu, Di Fox]\n---\n# {TITLE}. Roe, A., & Li, B."
    site = site_of({"k.md": stated, f"{OTHERS[0]}（滑翔机）.md": TEXT})
    assert "Roe, A., & Li, B" in site.texts("k.html", ".subtitle")[0]
    assert site.texts(f"{OTHERS[0]}（滑翔机）.html", ".subtitle") == ["（滑翔机）"]


def test_notes_that_share_a_methods_name_keep_it(site_of):
    files = {f"notes of week three by {name}.md": f"# KiteNet\n\n{TEXT}" for name in ("ann", "bo")}
    assert titles(site_of(files)) == ["KiteNet", "KiteNet"]


@pytest.mark.parametrize("joint", [" ", " // "])
def test_a_translation_takes_the_name_that_it_repeats_with_it(site_of, joint):
    assert titles(site_of({"k.md": f"# KiteNet: {TITLE}{joint}KiteNet: 用线控制风筝"})) == [f"KiteNet: {TITLE}"]


@pytest.mark.parametrize(
    "entry", ["Roe et al (2019) - {}", "{} [[ACL](" + ARXIV + "), [Github](https://github.com/a/b)]"]
)
def test_no_dash_or_bracket_is_left_on_an_entrys_title(site_of, entry):
    assert titles(site_of({"README.md": f"# Wind\n\n- {entry.format(TITLE)}"})) == [TITLE]


def test_the_readmes_author_is_no_category(site_of):
    readme = f"# Wind\n# Author: Ann Roe\n## Kites\n- [{TITLE}]({ARXIV})\n## Sails\n- [{OTHERS[1]}]({ARXIV}1)"
    assert [each["name"] for each in site_of({"README.md": readme}).catalogue["categories"]] == ["Kites", "Sails"]


def test_a_link_under_an_item_does_not_make_a_paper_of_its_section(site_of):
    sections = (f"## {name}\n\n* {TEXT}\n\n  url: {ARXIV}{at}\n\n{TEXT * 2}\n\n" for at, name in enumerate(OTHERS))
    assert not set(OTHERS) & set(titles(site_of({"survey.md": f"# Wind\n\n{''.join(sections)}"})))


def test_review_says_how_many_notes_are_empty(collection):
    collection.write({"k.md": f"# {TITLE}\n\n{TEXT}", "g.md": f"# {OTHERS[0]}"})
    assert "2 papers with a note (1 empty or unread)" in run("review", collection.folder).stdout


@pytest.mark.parametrize("doi", ["10.1000/kites", "https://doi.org/10.1000/kites"])
def test_a_title_ends_at_the_first_full_stop_of_an_entry_that_ends_in_a_doi(site_of, doi):
    site = site_of({"README.md": f"# Wind\n\n- {TITLE}. Advances in Wind. doi: {doi}", "k.md": f"# < {TITLE} >"})
    assert [(each["title"], each["source"], each["doi"]) for each in site.papers] == [(TITLE, "k.md", "10.1000/kites")]


@pytest.mark.parametrize(("folder", "expected"), [("AAAI", ["AAAI", "Sea"]), ("AAAI/2019", ["Sea"])])
def test_a_venues_folder_is_a_category_unless_a_year_makes_it_a_fact(site_of, folder, expected):
    site = site_of({f"{folder}/k.md": f"# {TITLE}", "sea/g.md": f"# {OTHERS[0]}"})
    assert [each["name"] for each in site.catalogue["categories"]] == expected


def test_initials_without_full_stops_stay_with_their_family_names(site_of):
    site = site_of({"k.md": f"# {TITLE}\n\nAuthors: Roe, AB, Li, C, Fox, DE"})
    assert site.paper("k.md")["authors"] == ["AB Roe", "C Li", "DE Fox"]


def test_the_sections_of_a_stated_digest_may_go_by_short_names(site_of):
    sections = "".join(f"## {name}\n\n{TEXT}\n\n" for name in ("KiteNet", "Fast K-CNN", "Summary"))
    assert titles(site_of({"k.md": f"---\ntype: digest\n---\n# Kites\n\n{sections}"})) == ["Fast K-CNN", "KiteNet"]


def test_an_entry_with_a_dead_link_does_not_take_the_only_note_beside_it(site_of):
    readme = f"# Wind\n\n- [{TITLE}](sea/gone.md), Roe et al., ICCV 2019"
    site = site_of({"README.md": readme, "sea/g.md": f"# {OTHERS[0]}\n\n{TEXT}"})
    assert (titles(site), site.paper("sea/g.md")["authors"]) == (sorted([TITLE, OTHERS[0]]), [])


def test_a_short_title_with_a_numbered_name_may_stand_for_a_long_one(site_of):
    readme = f"# Wind\n\n- [{TITLE}]({ARXIV})"
    site = site_of({"README.md": readme, "k.md": f"# [Intro to K5]({ARXIV})\n\n{TEXT}"})
    assert [paper["source"] for paper in site.papers] == ["k.md"]


def test_a_rating_that_came_off_a_title_stands_above_it(site_of):
    site = site_of({"k.md": f"# (★★★) {TITLE}\n\n{TEXT}"})
    assert (titles(site), site.texts("k.html", ".card .kicker")) == ([TITLE], ["(★★★)"])
