"""Backlinks, related papers, listings and BibTeX in the built site."""

import pybtex.database
import pytest


def note(title, body="", **fields):
    return (
        "---\n" + "".join(f"{key}: {value}\n" for key, value in {"title": title, **fields}.items()) + f"---\n{body}\n"
    )


def test_a_backlink_comes_with_its_sentence(site_of):
    site = site_of(
        {
            "README.md": "- [Kites](k.md)",
            "k.md": note("Kites", arxiv="1901.00010", doi="10.1234/kites"),
            "a.md": note("A", "Not this one. Roe et al. beat [kites](k.md) at $x^2$ speed. Nor this."),
            "b.md": note("B", "Before. It follows arXiv:1901.00010v2 closely."),
            "c.md": note("C", "前一句。参见[这篇](https://doi.org/10.1234/KITES)的方法。后一句。"),
            "d.md": note("D", "The ratio was 1901.000109."),
        }
    )
    assert site.texts("k.html", ".backlinks p") == [
        "Roe et al. beat kites at x2 speed.",
        "It follows arXiv:1901.00010v2 closely.",
        "参见这篇的方法。",
    ]
    assert site.texts("k.html", ".below a") == ["A", "B", "C"]
    assert not site.page("d.html").css(".backlinks")


def test_related_papers_have_reasons(site_of):
    site = site_of(
        {
            "k.md": note(
                "Kites", "A spar, a bridle, a keel; a bridle, a spar, a keel.", tags="[wind]", author="Ann Roe"
            ),
            "a.md": note("Sails", tags="[Wind]"),
            "b.md": note("Moths", author="Ann Roe, Bo Li"),
            "c.md": note("Tents", "A bridle, a keel and a spar; a spar, a keel and a bridle."),
            "d.md": note("Taxes", "On an even keel, an even keel."),
        }
    )
    assert dict(zip(site.texts("k.html", ".related a"), site.texts("k.html", ".related p"), strict=True)) == {
        "Sails": "Shared tag: wind",
        "Moths": "Also by Ann Roe",
        "Tents": "Both discuss spar, bridle, keel",
    }


def test_a_connected_note_is_listed_once(site_of):
    site = site_of(
        {
            "k.md": note("Kites", "See [sails](s.md).", tags="[wind]"),
            "s.md": note("Sails", "Like [kites](k.md).", tags="[wind]"),
        }
    )
    assert site.texts("k.html", ".below h2, .below a") == ["Connected notes", "Sails"]


def test_what_most_notes_share_connects_none(site_of):
    text = "Deep learning, deep learning: a kite on a string, a kite on a string."
    site = site_of({f"{at}.md": note(f"No. {at}", text, tags="[wind]") for at in range(8)})
    assert not site.page("3.html").css(".below")


def test_the_menu_offers_only_what_there_is_enough_of(site_of):
    files = {f"{at}.md": note(f"No. {at}", year=2018 + at % 2) for at in range(6)}
    site = site_of(files | {"k.md": note("Kites", tags="[wind]", venue="ICCV", date="2020-01")})
    assert site.texts("index.html", ".masthead nav a") == ["Papers", "Years"]
    assert site.has("tags.html")


@pytest.mark.slow
def test_a_notes_page_does_not_grow_with_the_collection(collection):
    def size_with(count):
        others = {
            f"{number:04}.md": note(f"Note {number:04}", "See [it](k.md).", tags="[wind]", category=f"C{number}")
            for number in range(count)
        }
        return len(collection.write({"k.md": note("Kites", tags="[wind]"), **others}).build().read("k.html"))

    assert size_with(30) >= size_with(250)
    assert len(collection.build().page("k.links.html").css(".row")) == 100


def test_long_listings_are_paged_and_facets_need_data(site_of):
    site = site_of(
        {
            "README.md": "### [A] Wind\n"
            + "".join(f"{number}. Paper on wind {number}, ICCV 2019\n" for number in range(1, 351))
        }
    )
    assert [len(site.page(f"category/wind{page}.html").css(".row")) for page in ("", ".2", ".4")] == [100, 100, 50]
    assert site.texts("index.html", ".masthead nav a") == ["Papers"]
    assert len(site.page("index.html").css(".row")) == 350
    assert site.dead_links() == []


def test_previous_and_next_follow_the_index(site_of):
    site = site_of(
        {
            "README.md": "- [C](c.md)\n- [Unread](https://arxiv.org/abs/1901.00010)\n- [A](a.md)\n- [B](b.md)",
            "a.md": "Read.",
            "b.md": "Read.",
            "c.md": "Read.",
        }
    )
    assert [link.attributes["href"] for link in site.page("a.html").css(".sequence a")] == ["c.html", "b.html"]


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("Kites fly.", "en"),
        ("# Kites\n风筝在 steady wind 中飞得很好。", "zh"),
        ("凧は風でよく飛びます。", "ja"),
        ("연은 바람에 잘 난다.", "ko"),
        ("Die Drachen fliegen mit dem Wind und der Schnur und nicht allein.", "de"),
        ("---\nlang: fr\n---\nKites.", "fr"),
    ],
)
def test_each_note_has_its_language(site_of, text, lang):
    assert site_of({"k.md": text}).page("k.html").css_first("html").attributes["lang"] == lang


def test_bibtex_is_escaped_protected_and_invents_nothing(site_of):
    site = site_of(
        {
            "k.md": note(
                "GANs & Trees at 90%: $\\beta$ in a_b {x",
                author="Roe, Ann, et al",
                conference="ICCV 2019",
                category="Wind",
            ),
            "g.md": note("gliders"),
        }
    )
    gliders, kites = pybtex.database.parse_string(site.read("papers.bib"), "bibtex").entries.values()
    assert kites.type == "inproceedings"
    assert dict(kites.fields) == {
        "title": "{GANs} \\& {Trees} at 90\\%: {$\\beta$} in a\\_b \\textbraceleft{}x",
        "booktitle": "ICCV",
        "year": "2019",
    }
    assert [str(person) for person in kites.persons["author"]] == ["Roe, Ann", "others"]
    assert (gliders.type, dict(gliders.fields), dict(gliders.persons)) == ("misc", {"title": "gliders"}, {})
    assert site.read("category/wind.bib").count("@") == 1


def test_the_authors_own_bibtex_is_used(site_of):
    own = "@article{mine,\n  title = {Fast Kites},\n  pages = {1--9}\n}"
    site = site_of(dict.fromkeys(("a.md", "b.md"), f"# Fast Kites\n\n```\n{own}\n```"))
    assert own in site.read("papers.bib")
    assert len(pybtex.database.parse_string(site.read("papers.bib"), "bibtex").entries) == 2


def test_a_key_stays_when_a_similar_paper_is_added(collection):
    key = collection.write({"k.md": note("Fast Kites", author="Ann Roe", year=2019)}).build().paper("k.md")["key"]
    site = collection.write({"a.md": note("Fast Gliders", author="Ann Roe", year=2019)}).build()
    assert site.paper("k.md")["key"] == key != site.paper("a.md")["key"]


@pytest.mark.parametrize("readme", [None, "See the [survey](survey.md).", "[Survey](survey.md)\n\n- [Kite 7](k7.md)"])
def test_a_survey_in_a_table_gives_backlinks_and_the_index_gives_none(site_of, readme):
    rows = "".join(f"| [Kite {number}](k{number}.md) | {number} knots |\n" for number in range(30))
    files = {f"k{number}.md": note(f"Kite {number}", "Text.", arxiv=f"1901.{number + 1:05}") for number in range(30)}
    files["survey.md"] = f"# A survey of kites\n\nAll of them.\n\n| Paper | Speed |\n|---|---|\n{rows}"
    site = site_of(files | ({"README.md": readme} if readme else {}))
    below = site.page("k7.html").css_first(".below")
    assert {link.attributes["href"] for link in below.css("a")} & {"survey.html", "index.html"} == {"survey.html"}


def test_next_keeps_the_order_of_each_category_and_shows_its_end(site_of):
    index = "## Air\n- [A](a.md)\n- [B](b.md)\n## Sea\n- [C](c.md)\n- [B](b.md)\n- [A](a.md)"
    site = site_of({"README.md": index} | {f"{name}.md": "Read." for name in "abc"})
    assert site.texts("a.html", ".sequence:not([hidden]) > *") == ["Air", "Next →B"]
    assert site.texts("b.html", ".sequence:not([hidden]) > .end") == ["This is the last note in this category."]
    assert site.texts("b.html", ".sequence[hidden] > *") == ["Sea", "← PreviousC", "Next →A"]


def test_connected_notes_are_described_in_words(site_of):
    files = {
        "k.md": "---\nsummary: '# Kites'\n---\n# Kites\n\nThey fly higher than [[s|the sails]] of [[b]] do.",
        "s.md": "# Sails\n\nText.",
        "b.md": "# Boats\n\nText.",
    }
    site = site_of(files)
    (sentence,) = site.texts("s.html", ".backlinks p")
    assert sentence.startswith("They fly higher than the sails of ") and "[" not in sentence
    assert site.texts("k.html", ".lede") == []
    assert sentence in site.texts("index.html", ".remark")


def test_a_connected_note_is_reached_by_the_shortest_way(site_of):
    linking = {f"{path}.md": "# Sails\n\nSee [[k]]." for path in ("风/a/b c", "风/帆", "d")}
    site = site_of(linking | {"风/a/k.md": "# Kites\n\nThey fly."})
    found = {link.attributes["href"] for link in site.page("风/a/k.html").css(".backlinks a")}
    assert found == {"b%20c.html", "../%E5%B8%86.html", "../../d.html"}
