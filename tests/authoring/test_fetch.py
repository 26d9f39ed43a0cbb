"""`notes fetch`, against local stand-ins for the services."""

import itertools
import json
import shutil
import subprocess
import sys
import time

import pytest
from services import CUT_OFF, JSON
from support import Collection, git, run, shared, snapshot

from papernotes.library import bibtex

KITES = "- [Fast Kites](https://arxiv.org/abs/1901.00010)\n"
GLIDERS = "- [Slow Gliders](https://doi.org/10.1234/Gliders)\n"
TAILS = "Long Tails for Kites in Strong Wind"
ICCV = {
    "venue": "IEEE International Conference on Computer Vision",
    "journal": {"name": "2020 IEEE/CVF International Conference on Computer Vision (ICCV)", "pages": "\n 10-19\n "},
}
UNAVAILABLE, LIMITED = (503, {}, "Service Unavailable"), (429, JSON, '{"message": "Too Many Requests", "code": "429"}')


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("NOTES_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def three(collection, services):
    """A preprint that appeared, a journal's article and a paper with only a title. The first cites the others."""
    services.add_arxiv("1901.00010", "Fast Kites", comment="Code: https://github.com/roe/kites", abstract="We zoom.")
    services.add_doi("10.1234/Gliders", "Slow Gliders", volume="7", page="1-9")
    services.add_arxiv("1801.00003", TAILS, ["Cy Wu"])
    gliders = services.add_work("Slow gliders", ids={"DOI": "10.1234/GLIDERS"}, abstract="We drift.", year=2020)
    tails = services.add_work(TAILS, ["C. Wu"], ids={"ArXiv": "1801.00003"}, year=2018, venue="arXiv.org")
    unknown = {"paperId": None, "externalIds": None, "title": "A Letter"}
    services.add_work("Fast Kites", ids={"ArXiv": "1901.00010"}, cites=[gliders, unknown, tails], **ICCV)
    return listing(collection, KITES, GLIDERS, f"- [{TAILS}](https://example.org/tails.pdf)\n")


def listing(collection, *lines):
    readme = "# Kites\n\n## Papers\n\n" + "".join(lines)
    return collection.write({"README.md": readme, "notes.toml": 'reading_list = "all"'})


def fetch(collection, *options, status=0):
    result = run("fetch", collection.folder, *options)
    assert result.exit_code == status, result.output
    return result


def text_of(collection):
    file = collection.folder / "records.bib"
    return file.read_bytes().decode() if file.exists() else ""


def records(collection):
    found, unreadable = bibtex.parse(text_of(collection))
    assert not unreadable
    assert len({record.title for record in found}) == len(found)
    return {record.title: record for record in found}


def contents(collection):
    return {title: (record.type, record.key, record.fields) for title, record in records(collection).items()}


def edit(collection, old, new):
    assert old in text_of(collection)
    collection.write({"records.bib": text_of(collection).replace(old, new).encode()})


def test_each_service_gives_what_it_knows_best(three):
    before = snapshot(three.folder)
    assert "Added 3 records in records.bib" in fetch(three).stdout
    kites, gliders, tails = map(records(three).get, ("Fast Kites", "Slow Gliders", TAILS))
    assert (kites.type, kites.year, kites.pages, kites.arxiv) == ("inproceedings", 2020, "10–19", "1901.00010")
    assert ([*map(str, kites.authors)], kites.abstract) == (["Ann Roe", "Bo Li"], "We zoom.")
    assert set(kites.cites) == {gliders.key, tails.key}
    assert (gliders.type, gliders.container, gliders.volume) == ("article", "Journal of Kites", "7")
    assert (gliders.abstract, tails.type, str(tails.authors[0])) == ("We drift.", "misc", "Cy Wu")
    assert snapshot(three.folder) == before | {"records.bib": text_of(three).encode()}
    site = three.build("--strict")
    assert [(paper["authors"][0], paper["venue"]) for paper in site.papers] == [
        ("Ann Roe", "ICCV"),
        ("Ann Roe", "Journal of Kites"),
        ("Cy Wu", "arXiv"),
    ]
    assert "fetched" not in site.read("papers.bib")


def test_the_code_link_reaches_the_page(three):
    fetch(three.write({"kites.md": "# Fast Kites\n\narXiv: 1901.00010\n\nThey fly.\n"}))
    assert "https://github.com/roe/kites" in three.build().read("kites.html")


def test_a_paper_keeps_the_key_that_it_was_published_with(three):
    def keys():
        return [record.key for record in bibtex.parse(three.build().read("papers.bib"))[0]]

    before = keys()
    fetch(three)
    assert keys() == before


def test_a_second_run_asks_nothing_even_on_another_machine(three, services, own_cache):
    fetch(three)
    written, services.requests = text_of(three), []
    fetch(three)
    shutil.rmtree(own_cache)
    assert "Nothing to add" in fetch(three).stdout
    assert (services.requests, text_of(three)) == ([], written)


def test_an_unknown_paper_is_asked_about_again_after_a_month(collection, services, monkeypatch):
    listing(collection, "- [Lost](https://arxiv.org/abs/1901.00099)\n", GLIDERS, f"- [{TAILS}](https://a.org/t.pdf)\n")
    first = fetch(collection)
    assert "README.md:5: warning: 1901.00099 is unknown to arXiv" in first.stderr
    assert "README.md:6: warning: 10.1234/Gliders is unknown" in first.stderr
    assert f"No certain match for 1 paper; an arXiv id or a DOI would settle it:\n  {TAILS}" in first.stdout
    services.requests = []
    services.add_arxiv("1901.00099", "Lost")
    assert (fetch(collection).stderr, services.requests, text_of(collection)) == (first.stderr, [], "")
    later = time.time() + 31 * 86_400
    monkeypatch.setattr(time, "time", lambda: later)
    fetch(collection)
    assert [*records(collection)] == ["Lost"]


@pytest.mark.parametrize(("service", "name"), [("arxiv", "arXiv"), ("doi", "DOI service"), ("s2", "Semantic Scholar")])
@pytest.mark.parametrize("answer", [UNAVAILABLE, LIMITED, CUT_OFF, (403, {}, "Forbidden"), (200, {}, '[{"title": "Fa')])
def test_what_a_service_that_was_down_knows_comes_later(three, services, tmp_path, own_cache, service, name, answer):
    undisturbed = Collection(tmp_path / "undisturbed").write(snapshot(three.folder))
    fetch(undisturbed)
    services.down = {service: answer}
    result = fetch(three)
    assert name in result.stderr
    assert "run `notes fetch` again later" in result.stdout
    assert {"fast kites", "slow gliders"} <= {title.lower() for title in records(three)}
    services.down = {}
    shutil.rmtree(own_cache)
    fetch(three)
    assert contents(three) == contents(undisturbed)


def test_an_entry_never_gets_poorer(three, services, own_cache):
    services.down = {"s2": UNAVAILABLE}
    fetch(three)
    shutil.rmtree(own_cache)
    services.down = {"arxiv": UNAVAILABLE}
    fetch(three)
    assert records(three)["Fast Kites"].abstract == "We zoom."
    services.down = {}
    fetch(three)
    kites = records(three)["Fast Kites"]
    assert (kites.abstract, kites.pages, "awaiting" in text_of(three)) == ("We zoom.", "10–19", False)


def test_offline(three, services):
    services.server.shutdown()
    services.server.server_close()
    assert fetch(three, status=1).stderr.count("error: can't reach") == 3
    assert not text_of(three)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Roe, Ann", "Roe, Anne"),
        ("@misc{fast", "@misc{my-fast"),
        ("  abstract = {We zoom.},\n", ""),
        ("  abstract", "  % Check this.\n  abstract"),
        ("}\n}", "},\n  note = {Mine}\n}"),
    ],
)
def test_an_edited_entry_is_left_alone(three, services, old, new):
    services.down = {"s2": UNAVAILABLE}
    fetch(listing(three, KITES))
    edit(three, old, new)
    edited, services.down = text_of(three), {}
    fetch(three)
    fetch(three, "--refresh")
    assert text_of(three) == edited


def test_an_edit_during_the_run_is_kept(three, services):
    def meanwhile(request):
        if "batch" in request.path:
            edit(three, "We zoom.", "We race.")

    services.before_answering = meanwhile
    fetch(three)
    assert (records(three)["Fast Kites"].abstract, records(three)["Slow Gliders"].abstract) == ("We race.", "We drift.")


def test_other_line_ends_are_no_edit_and_all_else_in_the_file_stays(three, services):
    services.down = {"s2": UNAVAILABLE}
    fetch(three.write({"records.bib": "% Mine\n@book{own,title={Köln}}"}))
    edit(three, "\n", "\r\n")
    services.down = {}
    fetch(three)
    assert records(three)["Fast Kites"].pages == "10–19"
    assert text_of(three).startswith("% Mine\r\n@book{own,title={Köln}}\r\n")
    assert "\n" not in text_of(three).replace("\r\n", "")


@pytest.mark.parametrize(("wanted", "title"), [("1901.00010", "Fast Kites"), ("10.1234/Gliders", "Slow Gliders")])
def test_it_completes_what_notes_new_began(three, wanted, title):
    assert run("new", wanted, "-s", three.folder).exit_code == 0
    before = records(three)[title]
    assert "Added 2 records and updated 1 record" in fetch(three).stdout
    after = records(three)[title]
    assert (after.key, "awaiting" in after.fields) == (before.key, False)
    assert after.fields.items() - before.fields.items() & {("pages", "10--19"), ("abstract", "We drift.")}


def test_two_notes_on_one_paper_share_an_entry_and_keep_their_keys(collection):
    note = "# Fast Kites\n\narXiv: 1901.00010\n\nThey fly.\n"
    listing(collection, "- [Fast Kites](b.md)\n", "- [Fast Kites](a.md)\n").write({"a.md": note, "b.md": note})
    before = [paper["key"] for paper in collection.build().papers]
    fetch(collection)
    assert (len(records(collection)), [paper["key"] for paper in collection.build().papers]) == (1, before)


def test_a_paper_that_is_only_cited_by_its_id(three, services):
    survey = "---\ntype: page\n---\n# Survey\n\nSee [@arxiv:1901.00010; @doi:10.1234/Gliders].\n"
    listing(three).write({"survey.md": survey + "\nAnd [@arxiv:1901.00099].\n", "drafts/a.md": "[@arxiv:1905.00001]"})
    services.down = {"s2": UNAVAILABLE}
    assert "survey.md:8: warning: 1901.00099 is unknown" in fetch(three).stderr
    services.down = {}
    fetch(three.write({"survey.md": survey}))
    assert (records(three)["Fast Kites"].pages, "1905" in str(services.requests)) == ("10–19", False)
    assert "Roe and Li 2020" in three.build("--strict").prose("survey.html").text()


def test_refresh_finds_where_a_preprint_has_since_appeared(collection, services):
    fetch(listing(collection, KITES))
    key = records(collection)["Fast Kites"].key
    services.add_work("Fast Kites", ids={"ArXiv": "1901.00010"}, **ICCV)
    assert "Updated 1 record" in fetch(collection, "--refresh").stdout
    assert contents(collection)["Fast Kites"][:2] == ("inproceedings", key)


@pytest.mark.parametrize("has_cache", [True, False])
def test_an_old_entry_comes_to_cite_a_new_paper(three, own_cache, has_cache):
    fetch(listing(three, KITES))
    assert not records(three)["Fast Kites"].cites
    if not has_cache:
        shutil.rmtree(own_cache)
    fetch(listing(three, KITES, GLIDERS))
    assert records(three)["Fast Kites"].cites == [records(three)["Slow Gliders"].key]


def test_a_paper_of_the_users_library_is_cited_but_not_looked_up(three, services):
    library = "@article{Roe:20, title={Slow Gliders}, doi={10.1234/gliders}}\n"
    fetch(listing(three, KITES, GLIDERS).write({"zotero.bib": library}))
    assert {title: record.cites for title, record in records(three).items()} == {"Fast Kites": ["Roe:20"]}
    assert "gliders" not in str(services.requests).lower()
    assert (three.folder / "zotero.bib").read_text(encoding="utf-8") == library


def test_a_wrong_id_is_reported_and_not_used(collection, services):
    services.add_arxiv("1901.00011", "Protein Folding at Low Temperature", ["Di Ng"])
    collection.write({"tails.md": f"# {TAILS}\n\narXiv: 1901.00011\n\nThey help.\n"})
    for _ in range(2):
        assert fetch(collection).stderr.startswith("tails.md:3: warning: the record of 1901.00011, 'Protein Folding")
    assert (text_of(collection), len(services.requests)) == ("", 1)


def test_a_wrong_doi_stays_out_of_the_record_of_a_right_arxiv_id(collection, services):
    services.add_arxiv("1801.00003", TAILS)
    services.add_doi("10.1234/other", "Protein Folding at Low Temperature")
    result = fetch(collection.write({"tails.md": f"---\narxiv: '1801.00003'\ndoi: 10.1234/other\n---\n# {TAILS}\n"}))
    assert "tails.md:3: warning: the record of 10.1234/other" in result.stderr
    assert (records(collection)[TAILS].doi, records(collection)[TAILS].container) == ("", "")


def test_a_short_title_does_not_let_in_another_paper_of_semantic_scholar(collection, services):
    services.add_arxiv("1801.00003", "Kites", ["Di Ng"])
    services.add_work("Protein Folding at Low Temperature", ids={"ArXiv": "1801.00003"}, **ICCV)
    fetch(collection.write({"kites.md": "# Kites\n\narXiv: 1801.00003\n\nThey fly.\n"}))
    assert records(collection)["Kites"].type == "misc"


def test_another_paper_under_the_same_id_at_semantic_scholar(collection, services):
    services.add_arxiv("1801.00003", TAILS)
    services.add_work("Protein Folding at Low Temperature", ids={"ArXiv": "1801.00003"}, **ICCV)
    fetch(listing(collection, f"- [{TAILS}](https://arxiv.org/abs/1801.00003)\n"))
    assert (records(collection)[TAILS].type, "awaiting" in text_of(collection)) == ("misc", False)


def test_a_malformed_id_spoils_no_other(collection):
    result = fetch(listing(collection, "- [Typo](https://arxiv.org/abs/1901.0001)\n", KITES))
    assert "README.md:5: warning: 1901.0001 is a malformed id" in result.stderr
    assert [*records(collection)] == ["Fast Kites"]


@pytest.mark.parametrize(
    ("arxiv", "work", "expected"),
    [
        ({}, {"venue": "arXiv.org", "journal": {"name": "ArXiv", "volume": "abs/1901.00010"}}, "misc||2019||"),
        ({}, {"venue": "Wind Letters", "journal": {"name": "ArXiv", "volume": "abs/1901.00010"}}, "article|Wind Letters|2019||"),
        ({}, {"venue": "Italian Conference on Wind", "journal": {"name": "Wind", "volume": "4"}, "publicationVenue": {"type": "conference"}}, "article|Wind|2019|4|"),
        ({}, {"venue": "Kite Days", "DBLP": "conf/kd/RoeL20a"}, "inproceedings|Kite Days|2020||"),
        ({}, {"venue": "Wind &amp; Rain", "DOI": "10.1109/WR.2021.5"}, "article|Wind & Rain|2021||10.1109/WR.2021.5"),
        ({}, {"venue": "Social Science Research Network", "DOI": "10.2139/ssrn.1"}, "misc||2019||"),
        ({"comment": "ICLR 2020"}, {"venue": "International Conference on Learning Representations"}, "inproceedings|International Conference on Learning Representations|2020||"),
        ({"comment": "ICLR 2020"}, {"venue": ""}, "inproceedings|ICLR|2020||"),
        ({"published_in": "Wind 35(2):e1914, 2025"}, {"venue": "Kite Days", "DOI": "10.1234/kd"}, "article|Wind|2025|35|"),
        ({}, {"venue": "Kite Days", "DOI": "10.1234/known"}, "article|Journal of Kites|2020||10.1234/known"),
    ],
)  # fmt: skip
def test_where_a_preprint_appeared(collection, services, arxiv, work, expected):
    services.add_arxiv("1901.00010", "Fast Kites", **arxiv)
    services.add_doi("10.1234/known", "Fast Kites")
    ids = {"ArXiv": "1901.00010"} | {name: work[name] for name in ("DOI", "DBLP") if name in work}
    services.add_work("Fast Kites", ids=ids, **work)
    fetch(listing(collection, KITES))
    record = records(collection)["Fast Kites"]
    assert "|".join((record.type, record.container, str(record.year), record.volume, record.doi)) == expected


@pytest.mark.parametrize(
    ("title", "typed", "works", "author"),
    [
        (TAILS, "", [(TAILS.lower() + ".", "A. Roe", {})], "A. Roe"),
        (f"LongTail: {TAILS}", "", [(TAILS, "A. Roe", {})], "A. Roe"),
        (f"LongTail: {TAILS}", "", [(f"KiteNet: {TAILS}", "A. Roe", {})], None),
        (TAILS, "", [(f"{TAILS} and Rain", "A. Roe", {})], None),
        (TAILS, "", [(TAILS, "A. Roe", {}), (TAILS, "C. Wu", {})], None),
        (TAILS, "authors: Cy Wu", [(TAILS, "A. Roe", {}), (TAILS, "C. Wu", {})], "C. Wu"),
        (TAILS, "", [(TAILS, "A. Roe", {}), (TAILS, "Ann Roe", {"ids": {"DOI": "10.1234/t"}})], "Ann Roe"),
        (TAILS, "authors: Cy Wu", [(TAILS, "A. Roe", {})], None),
        (TAILS, "year: 2009", [(TAILS, "A. Roe", {})], None),
        (TAILS, "venue: ICML", [(TAILS, "A. Roe", ICCV)], None),
        (TAILS, "link: https://example.org/blog/tails", [(TAILS, "A. Roe", {})], None),
        ("Kites in Wind", "", [("Kites in Wind", "A. Roe", {})], None),
        ("Kites in Wind", "year: 2019", [("Kites in Wind", "A. Roe", {})], "A. Roe"),
        ("Kites", "year: 2019", [("Kites", "A. Roe", {})], None),
        ("Kites", "authors: Roe", [("Kites", "A. Roe", {})], "A. Roe"),
        ("Kites", "authors: Roe", [("Kites and Gliders", "A. Roe", {})], None),
    ],
)
def test_a_title_is_matched_only_when_certain(collection, services, title, typed, works, author):
    for name, first, more in works:
        services.add_work(name, [first], abstract="We flew.", **more)
    fetch(collection.write({"a.md": f"---\ntype: paper\ntitle: '{title}'\n{typed}\n---\nText.\n"}))
    assert [str(record.authors[0]) for record in records(collection).values()] == ([author] if author else [])
    assert ("We flew." in collection.build().read("papers.bib")) == bool(author)


def test_a_phrase_that_matches_too_much_spoils_no_other(collection, services):
    for number in range(1001):
        services.add_work(f"Kites in Wind, part {number}")
    services.add_work(TAILS)
    fetch(
        listing(
            collection, "- [Kites in Wind](https://a.org/k.pdf), ICCV 2019\n", f"- [{TAILS}](https://a.org/t.pdf)\n"
        )
    )
    assert [*records(collection)] == [TAILS]


def test_nothing_is_sent_about_a_draft(collection, services):
    note = "# Secret Plans for Kite Number {0}\n\narXiv: 1905.0000{0}\n"
    linked = "- [Secret Name for the Linked Draft](c.md) [[paper](https://arxiv.org/abs/1905.00007)]\n"
    listed = "- [Secret Plans for Kite Number 1](https://arxiv.org/abs/1905.00001)\n"
    commented = "<!-- - [Secret in a Comment](https://arxiv.org/abs/1905.00008) -->\n"
    listing(collection, KITES, linked, listed, commented).write(
        {
            "a.md": "---\ndraft: true\n---\n" + note.format(1),
            "b.md": "---\npublish: false\n---\n" + note.format(2),
            "c.md": "---\ndraft: true\n---\nSome thoughts.\n",
            "private/d.md": note.format(3),
            "_drafts/e.md": note.format(4),
            "ignored.md": note.format(5),
            ".gitignore": "ignored.md\n",
        }
    )
    git(collection.folder, "init")
    fetch(collection)
    told = str(services.requests) + text_of(collection)
    assert ("1901.00010" in told, "1905" in told, "secret" in told.lower()) == (True, False, False)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"records.bib": "\n\n@misc{a, title = {Open"}, "records.bib:2: error: this entry is not read"),
        ({"records.bib": "", ".gitignore": "*.bib\n"}, "builds don't read records.bib"),
    ],
)
def test_a_file_that_builds_cannot_read_gets_no_more_entries(three, services, files, message):
    git(three.write(files).folder, "init")
    assert message in fetch(three, status=1).stderr
    assert not services.requests


def test_a_damaged_cache_is_only_forgotten(three, own_cache):
    fetch(listing(three, KITES))
    next(own_cache.glob("*.answers")).write_bytes(b"junk" * 500)
    assert "Added 1 record" in fetch(listing(three, KITES, GLIDERS)).stdout


def test_dois_that_always_fail_keep_no_other_waiting_for_ever(collection, services):
    def fail_some(request):
        services.queued = [UNAVAILABLE] if "bad" in request.path else []

    services.before_answering = fail_some
    services.add_doi("10.1234/Gliders", "Slow Gliders")
    listing(collection, *(f"- [Bad {number}](https://doi.org/10.1234/bad{number})\n" for number in range(3)), GLIDERS)
    fetch(collection)
    fetch(collection)
    assert [*records(collection)] == ["Slow Gliders"]


def many(collection, services, count, references=0):
    others = [{"paperId": None, "externalIds": None, "title": "Elsewhere"}] * references
    lines, cited = [], []
    for number in range(count):
        arxiv, title = f"1902.{number:05}", f"Kite {number}"
        services.add_arxiv(arxiv, title)
        services.add_doi(f"10.1234/{number}", title)
        ids = {"ArXiv": arxiv, "DOI": f"10.1234/{number}"}
        cited = [services.add_work(title, ids=ids, cites=[*others, *cited], **ICCV)]
        lines.append(f"- [{title}](https://arxiv.org/abs/{arxiv})\n")
    return listing(collection, *lines)


def test_batches_keep_each_rate_and_lose_no_reference(collection, services):
    fetch(many(collection, services, 210, references=90))
    assert [len(services.asked(service)) for service in ("arxiv", "s2", "doi")] == [2, 2, 0]
    for service, seconds in (("arxiv", 3), ("s2", 1)):
        assert all(b.time - a.time >= seconds for a, b in itertools.pairwise(services.asked(service)))
    found = records(collection)
    assert all(found[f"Kite {number + 1}"].cites == [found[f"Kite {number}"].key] for number in range(209))


def test_a_batch_that_times_out_is_halved(collection, services):
    def time_out(request):
        services.queued = [(504, {}, "")] if request.body and len(json.loads(request.body)["ids"]) > 15 else []

    services.before_answering = time_out
    assert not fetch(many(collection, services, 30)).stderr
    assert {record.pages for record in records(collection).values()} == {"10–19"}


def test_thorough_asks_each_publisher(collection, services):
    fetch(many(collection, services, 21))
    fetch(collection, "--thorough")
    assert {record.container for record in records(collection).values()} == {"Journal of Kites"}
    assert [len(services.asked(service)) for service in ("arxiv", "s2", "doi")] == [1, 1, 21]


def test_among_many_papers_a_doubtful_year_or_name_is_asked_of_the_publisher(collection, services):
    index = (many(collection, services, 21).folder / "README.md").read_text(encoding="utf-8")
    services.add_doi("10.1234/late", "Fast Kites")
    journal = {"journal": {"name": "Journal of Kites"}, "year": 2019}
    services.add_work("Fast Kites", ids={"ArXiv": "1901.00010", "DOI": "10.1234/late"}, **journal)
    services.add_doi("10.1234/tails", TAILS)
    services.add_work(TAILS, ids={"DOI": "10.1234/tails"}, **ICCV)
    fetch(collection.write({"README.md": f"{index}{KITES}- [{TAILS}](https://example.org/tails.pdf)\n"}))
    found = records(collection)
    assert (found["Fast Kites"].year, found[TAILS].fields["author"]) == (2020, "Roe, Ann and Li, Bo")
    assert len(services.asked("doi")) == 2


def test_a_deleted_file_comes_back_from_the_cache(collection, services):
    fetch(many(collection, services, 21))
    before, services.requests = contents(collection), []
    (collection.folder / "records.bib").unlink()
    fetch(collection)
    assert (contents(collection), services.requests) == (before, [])


@pytest.mark.slow
def test_driving_takes_under_50_requests_of_the_slow_services(tmp_path, services):
    """Every paper is known, has 60 references, and has a DOI that could be followed."""
    collection = Collection(shutil.copytree(shared("driving"), tmp_path / "driving", copy_function=shutil.copyfile))
    collection.folder.chmod(0o755)
    collection.write({"notes.toml": 'figures = "original"'})
    papers, cited = collection.build().papers, []
    for number, paper in enumerate(papers):
        title, arxiv, doi = paper["title"], paper["arxiv"], paper["doi"] or f"10.1234/{number}"
        arxiv = arxiv or (f"1412.{number:04}" if number % 2 else None)
        services.add_doi(doi, title)
        if arxiv:
            services.add_arxiv(arxiv, title, paper["authors"] or ["Ann Roe"], abstract="We fly. " * 150)
        ids = {"DOI": doi} | ({"ArXiv": arxiv} if arxiv else {})
        more = {"year": paper["year"] or 2019, "venue": paper["venue"], "cites": cited[-60:]}
        cited.append(services.add_work(title, paper["authors"] or ["A. Roe"], ids=ids, **more))
    fetch(collection)
    assert len(services.asked("arxiv") + services.asked("s2")) < 50
    assert len(services.asked("doi")) < len(papers)
    assert sum(bool(paper["authors"]) for paper in collection.build().papers) > 0.9 * len(papers)


# The real command, but for the waits between requests.
UNHURRIED = """
from papernotes.authoring.sources import fetching
fetching.sleep = lambda _: None
from papernotes.cli import main
main()
"""


@pytest.mark.parametrize("request_number", range(1, 6))
@pytest.mark.slow
def test_a_kill_loses_nothing(three, services, tmp_path, request_number):
    undisturbed = Collection(tmp_path / "undisturbed").write(snapshot(three.folder))
    fetch(undisturbed)
    needed, services.requests = len(services.requests), []

    def kill(_):
        if len(services.requests) == request_number:
            process.kill()
            process.wait()

    services.before_answering = kill
    process = subprocess.Popen([sys.executable, "-c", UNHURRIED, "fetch", three.folder], stdout=subprocess.DEVNULL)
    assert process.wait() != 0
    assert len(records(three)) == min(request_number - 1, 3)
    fetch(three)
    assert (contents(three), len(services.requests)) == (contents(undisturbed), needed + 1)
    assert sorted(snapshot(three.folder)) == ["README.md", "notes.toml", "records.bib"]


@pytest.mark.slow
def test_a_build_imports_none_of_it(three):
    script = "import sys; from papernotes.cli import notes; notes(standalone_mode=False); print(*sys.modules)"
    command = [sys.executable, "-c", script, "build", three.folder, "-o", three.out]
    modules = subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout.split()
    assert "papernotes.pipeline.build" in modules
    assert not [name for name in modules if name.startswith(("httpx", "papernotes.authoring"))]


@pytest.mark.parametrize(
    ("title", "said"),
    [
        ("Knitting", "is not used: it says nothing of 'Knitting'"),
        ("Wool Socks", "is not used: it says nothing of 'Wool Socks'"),
        ("SockNet", "is used, though it says nothing of 'SockNet'"),
        ("Kite", ""),
        ("Tailwind", ""),
        ("LTs", ""),
        ("Gliders", ""),
        ("风筝", ""),
    ],
)
def test_a_short_title_must_be_borne_out_by_the_record(collection, services, title, said):
    services.add_arxiv("1901.00010", TAILS, abstract="We beat a glider.")
    result = fetch(collection.write({"k.md": f"---\ntitle: {title}\narxiv: 1901.00010\n---\nGood."}))
    assert said in result.stderr if said else not result.stderr
    assert list(records(collection)) == ([] if "not used" in said else [TAILS])
