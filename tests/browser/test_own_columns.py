"""The user's own fields in the table and in Compare, the choice of columns, and copies of a view."""

import csv
import io
import re
import shutil
import subprocess

import pytest
from playwright.sync_api import expect
from support import Collection

PAPERS = {
    "Alpha": "score: 1,200\ndataset: [KITTI, Waymo]\ndue: 25/01/2021\npage: A-",
    "Beta": "score: 9.5\ndataset: kitti\ndue: March 3, 2020\npage: A",
    "Gamma": "score: 28.4%\ndataset: [KITTI-360]\ndue: 03/04/2020\npage: A+",
    "Delta": "score: −0.39\ndue: 2019-12 (at the latest)\nremark: '=1+1'",
    "Epsilon": "score: pending\nremark: '[a] <b>50% & $x_1 | y$ #2 ≥ α'",
    "Zeta": "score: 1.5k\nremark: 'Costs $5 or $10'",
    "Eta": "remark: '$\\input{a}$ and $a_b_c$'",
    "Theta": "score: '-2'",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    files = {f"{title}.md": f"---\ntitle: {title}\nyear: 2020\n{keys}\n---\nText." for title, keys in PAPERS.items()}
    files["README.md"] = "".join(f"- [{title}]({title}.md)\n" for title in PAPERS)
    files["notes.toml"] = 'fields = ["score", "dataset", "due", "page", "remark"]'
    return Collection(tmp_path_factory.mktemp("own") / "notes").write(files).build()


def open_table(tab, site, query=""):
    tab.goto(f"{site.folder.as_uri()}/papers.html?{query}")
    return expect(tab.locator(".papers .title"))


def copied(tab, form):
    tab.get_by_role("button", name=form, exact=True).click()
    expect(tab.locator(".toast")).to_contain_text("copied")
    return tab.evaluate("navigator.clipboard.readText()")


def test_numbers_and_dates_sort_and_filter_as_such(site, tab):
    for query, titles in {
        "sort=score": "Theta Delta Beta Gamma Alpha Zeta Epsilon Eta",
        "sort=-score": "Zeta Alpha Gamma Beta Delta Theta Epsilon Eta",
        "sort=due&due=>2000": "Delta Beta Gamma Alpha",
        "score=>=28.4": "Alpha Gamma Zeta",
        "score=-1..10": "Beta Delta",
        "score=1200": "Alpha",
        "score=pend": "Epsilon",
        "due=2020": "Beta Gamma",
        "due=<=2020-03": "Beta Delta",
        "dataset=KITTI": "Alpha Beta",
        "my-page=A": "Beta",
        "q=score:>9 score:<1k": "Beta Gamma",
        "q=dataset:kitti dataset:waymo": "Alpha",
        "q=score: >9 score: < 1k": "Beta Gamma",
        "q=my_page:A": "Beta",
        "q=waymo": "Alpha",
    }.items():
        open_table(tab, site, query).to_have_text(titles.split())


def test_a_list_filters_by_each_item_from_its_menu_or_its_card(site, tab):
    shown = open_table(tab, site)
    expect(tab.locator("[name=dataset] option")).to_have_text(["Any", "KITTI (2)", "KITTI-360 (1)", "Waymo (1)"])
    tab.select_option("[name=dataset]", "Waymo")
    shown.to_have_text(["Alpha"])
    tab.click(".papers .title")
    tab.get_by_role("link", name="KITTI").click()
    shown.to_have_text(["Alpha", "Beta"])
    tab.get_by_role("link", name="Clear the filters").click()
    shown.to_have_count(len(PAPERS))


def test_compare_has_a_row_for_each_field_with_a_value(site, tab):
    keys = ",".join(site.paper(f"{title}.md")["key"] for title in ("Alpha", "Epsilon"))
    tab.goto(f"{site.folder.as_uri()}/compare.html?p={keys}")
    expect(tab.locator("tr:has(th:text-is('Dataset'), th span:text-is('Dataset')) td")).to_have_text(
        ["KITTI, Waymo", "—"]
    )
    expect(tab.locator(".comparison td:has(math)")).to_contain_text("[a] <b>50% &")


def test_the_chosen_columns_are_in_the_address(site, tab):
    headings = expect(tab.locator("[data-sort]"))
    open_table(tab, site, "columns=score,title,nothing")
    headings.to_have_text(["Score", "Title"])
    tab.get_by_text("Columns", exact=True).click()
    tab.get_by_role("checkbox", name="Due", exact=True).check()
    tab.get_by_role("checkbox", name="Score", exact=True).uncheck()
    assert tab.url.endswith("?columns=title,due")
    tab.get_by_role("link", name="The usual columns").click()
    headings.to_have_text(["Title", "Year", "Score", "Dataset", "Due", "Page", "Remark"])
    tab.go_back()
    headings.to_have_text(["Title", "Due"])


def test_csv_keeps_formulas_as_text_and_numbers_as_numbers(site, tab):
    open_table(tab, site, "columns=title,score,remark&score=<0&sort=score")
    rows = [["Title", "Score", "Remark"], ["Theta", "-2", ""], ["Delta", "−0.39", "'=1+1"]]
    assert list(csv.reader(io.StringIO(copied(tab, "CSV")))) == rows
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Download CSV").click()
    assert list(csv.reader(download.value.path().read_text(encoding="utf-8-sig").splitlines())) == rows


def test_markdown_keeps_each_value_in_its_cell(site, tab):
    open_table(tab, site, "columns=score,remark&score=pending")
    assert copied(tab, "Markdown").splitlines() == [
        "| Score | Remark |",
        "| --: | --- |",
        r"| pending | \[a\] \<b\>50% & $x_1 \vert  y$ #2 ≥ α |",
    ]


def test_latex_cites_the_keys_of_the_bibtex_and_passes_on_only_sound_formulas(site, tab):
    open_table(tab, site, "columns=remark,title")
    latex = copied(tab, "LaTeX")
    assert re.findall(r"\\cite\{(.*?)\}", latex) == re.findall(r"@\w+\{(.*?),", site.read("papers.bib"))
    assert r"{[}a] \textless{}b\textgreater{}50\% \& $x_1 | y$ \#2 $\geq$ $\alpha$ & Epsilon~\cite" in latex
    assert r"Costs \$5 or \$10" in latex and r"\$\textbackslash{}input\{a\}\$ and \$a\_b\_c\$" in latex
    assert latex.startswith("% \\usepackage{booktabs}\n{") and latex.count(r"\midrule") == 1


def test_latex_has_stand_ins_for_what_pdflatex_lacks_also_in_the_references(site_of, tab):
    open_table(tab, site_of({"k.md": "---\ntitle: π₀ 風\nyear: 2020\n---\nText."}), "columns=year")
    latex = copied(tab, "LaTeX")
    assert re.findall(r"\\standin\{(.*)\}\{(.)\}", latex) == [(r"\ensuremath{\pi}", "π"), ("0", "₀"), ("?", "風")]
    assert "XeLaTeX" in latex and "2020~\\cite{" in latex


def test_a_copy_has_every_page_and_comes_as_a_file_where_the_clipboard_is_refused(site_of, tab):
    site = site_of({"README.md": "".join(f"1. Paper {at}, ICCV 2019\n" for at in range(150))})
    open_table(tab, site, "columns=title").to_have_count(100)
    tab.evaluate("() => { navigator.clipboard.writeText = () => Promise.reject(); }")
    with tab.expect_download() as download:
        tab.get_by_role("button", name="LaTeX").click()
    latex = download.value.path().read_text(encoding="utf-8")
    assert latex.count(r"\cite") == 150 and latex.count(r"\toprule") == 4


def test_marks_out_of_different_wholes_share_a_scale(site_of, tab):
    rows = {"A": ("4/5", "76/93"), "B": ("7/10", "70/80"), "C": ("4.5/5", "75/99"), "D": ("8/10", ""), "E": ("3/5", "")}
    files = {
        f"{name}.md": f"---\ntitle: {name}\nyear: 2020\nmark: {mark}\npair: {pair}\n---\nText."
        for name, (mark, pair) in rows.items()
    }
    site = site_of(files | {"notes.toml": 'fields = ["mark", "pair"]'})
    for query, titles in {"sort=mark": "EBADC", "mark=4": "AD", "mark=>7/10": "ACD", "sort=pair": "BCADE"}.items():
        open_table(tab, site, query).to_have_text(list(titles))


def test_latex_with_many_columns_goes_on_in_further_tables(site_of, tab, tmp_path):
    names = [f"measure_{letter}" for letter in "abcdefghijkl"]
    keys = "".join(f"{name}: ~400M or so\n" for name in names)
    note = f"---\ntitle: Fast Kites in a Strong Wind\nyear: 2020\n{keys}---\nText."
    open_table(tab, site_of({"notes.toml": f"fields = {names}", "k.md": note}))
    latex = copied(tab, "LaTeX")
    assert latex.count(r"$\sim$400M") == 12 and latex.count("Fast Kites") == latex.count(r"\toprule") == 3
    if shutil.which("pdflatex"):
        text = rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{latex}\end{{document}}"
        (tmp_path / "t.tex").write_text(text, encoding="utf-8")
        log = subprocess.run(["pdflatex", "-halt-on-error", "t"], cwd=tmp_path, capture_output=True, check=True).stdout
        assert b"Overfull" not in log


def test_on_a_phone_the_fields_filters_are_folded_unless_in_use(site, tab):
    tab.set_viewport_size({"width": 390, "height": 800})
    open_table(tab, site, "score=>9")
    expect(tab.locator(".filters .own:visible")).to_have_count(1)
    tab.get_by_role("button", name="More filters").click()
    expect(tab.locator(".filters .own:visible")).to_have_count(5)
