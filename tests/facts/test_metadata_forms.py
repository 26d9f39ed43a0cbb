"""Each way of stating a paper's facts, and what `papers.json` must say."""

import pytest
from support import run

from papernotes.facts.fields import FIELD_NAMED, LABELS, Labels

ARXIV = "https://arxiv.org/abs/1901.00010"
TWO = ["Ann Roe", "Bo Li"]
BIBTEX = """```bibtex
@inproceedings{roe19,
  title = {Fast {K}ites}, author = {M{\\"u}ller, Ann and Li, Bo and others},
  booktitle = {Proceedings of the IEEE International Conference on Computer Vision}, year = 2019
}
```"""

FRONT_MATTER = [
    ("author: Roe, Ann, and Bo Li", {"authors": TWO}),
    ("author: Ann Roe, Bo Li", {"authors": TWO}),
    ("author: Roe, Ann and Li, Bo", {"authors": TWO}),
    ("author: Roe, Ann; Li, Bo", {"authors": TWO}),
    ("author: Roe, Ann, et al", {"authors": ["Ann Roe"], "et_al": True}),
    ("author: Roe, Li, Kim", {"authors": ["Roe", "Li", "Kim"]}),
    ("author: Ann Roe, Jr., Bo Li", {"authors": ["Ann Roe Jr.", "Bo Li"]}),
    ("authors:\n  - Ann Roe\n  - Li, Bo", {"authors": TWO}),
    ("authors: [Ann Roe, Bo Li]", {"authors": TWO}),
    ("author: 甲、乙", {"authors": ["甲", "乙"]}),
    ("author: 张三 李四", {"authors": ["张三", "李四"]}),
    ("author: Ann Roe a,b, Bo Li b", {"authors": TWO}),
    ("author: Ann Roe1 Bo Li2", {"authors": TWO}),
    ("author: Ann Roe, Bo Li, Windward University", {"authors": TWO}),
    ("author: Ann Roe, Bo Li, ICCV 2019", {"authors": TWO}),
    ('authors: ["[[Ann Roe]]", "[[Bo Li]]"]', {"authors": TWO}),
    ("author: Cy Kim\npaper_authors: Ann Roe, Bo Li", {"authors": TWO}),
    ("paper:\n  authors: Ann Roe, Bo Li\n  venue: ICCV 2019", {"authors": TWO, "venue": "ICCV"}),
    ("publicationTitle: Wind Letters", {"venue": "Wind Letters"}),
    ("author: Kim, Ann Roe1 Bo Li1 Cy, and Di Wu", {"authors": [*TWO, "Cy Kim", "Di Wu"]}),
    ("author: Anonymous", {"authors": []}),
    ("conference: ICCV 2019", {"venue": "ICCV", "year": 2019}),
    (f"conference: arxiv.org\nlink: {ARXIV}v3", {"venue": "arXiv", "year": 2019, "arxiv": "1901.00010"}),
    (f"conference: ICCV\nlink: {ARXIV}", {"venue": "ICCV", "year": None}),
    ("conference: Under review at ICLR 2020", {"venue": None}),
    (
        f"Title: Kites\nJournal: Wind Letters\nURL: {ARXIV}\ntags: a, b",
        {"title": "Kites", "venue": "Wind Letters", "link": ARXIV, "tags": ["a", "b"]},
    ),
    ("doi: 10.1234/Wind(5).6", {"doi": "10.1234/Wind(5).6", "link": "https://doi.org/10.1234/Wind(5).6"}),
    ("title: FooNet: Tiny Models", {"title": "FooNet: Tiny Models"}),
    ("title: [CLS] tokens", {"title": "[CLS] tokens"}),
    ("title: Part #2", {"title": "Part #2"}),
    ('title: "$\\beta$ and $\\nu$"', {"title": "$\\beta$ and $\\nu$"}),
    ('title: "Kites" are *fast*', {"title": '"Kites" are *fast*'}),
    ("title: 'It''s windy'", {"title": "It's windy"}),
    ("title: Fast\n  Kites", {"title": "Fast Kites"}),
    ("title: >\n  Fast\n  Kites", {"title": "Fast Kites"}),
    ("title: Two kinds\n  - large and small - of kite", {"title": "Two kinds - large and small - of kite"}),
    ("title: Kites: two kinds\n  - large and small", {"title": "Kites: two kinds - large and small"}),
    ("title: 1984", {"title": "1984"}),
    ("arxiv: 1704.05540", {"arxiv": "1704.05540"}),
    ("arxiv: 0704.0010", {"arxiv": "0704.0010", "year": 2007}),
    ("arxiv: cs/0112017", {"arxiv": "cs/0112017", "year": 2001}),
    ("tags: [no, on, null]", {"tags": ["no", "on", "null"]}),
    ('tags: ["Part #2", b]', {"tags": ["Part #2", "b"]}),
    ("title: | #1 Kites", {"title": "| #1 Kites"}),
    ("tags: #wind #string", {"tags": ["wind", "string"]}),
    ("venue: null\nauthor:", {"venue": None, "authors": []}),
    ("date: 2019-07-25T23:30:00-05:00", {"date": "2019-07-25"}),
    ("link: javascript:alert(1)", {"link": None}),
    ("author: Bin Wan, Runmin Cong", {"authors": ["Bin Wan", "Runmin Cong"]}),
    ("author: Di Roe, Ann", {"authors": ["Ann Di Roe"]}),
    ("author: Ann Roe, ..., Bo Li", {"authors": TWO, "et_al": True}),
    ("tags: [wind, '2013']", {"year": 2013}),
    ("tags: ['2013', '2014']", {"year": None}),
    ("tags: ['2013']\nyear: 2012", {"year": 2012}),
    ("date: 2008-11-01\njournal: Wind\ncitekey: roe08", {"year": 2008, "date": None, "published": "2008-11-01"}),
    ("date: 2021-11-01\njournal: Wind\ncitekey: roe08\nyear: 2008", {"year": 2008, "date": "2021-11-01"}),
    ("date: 2021-11-01\njournal: Wind", {"year": None, "date": "2021-11-01"}),
    ("journal: Journal of Wind, Volume 4, Issue 6", {"venue": "Journal of Wind"}),
    ("booktitle: Symposium on Kites (KITE '21). Wind Press, Windhoek", {"venue": "Symposium on Kites"}),
]

HEADERS = [
    ("## Fast Kites\n\n```\n# a comment\n```", {}),
    (f"# [Fast Kites][1]\n\n[1]: {ARXIV}", {"link": ARXIV}),
    ("# Why `a[i](x)` Is Slow", {"title": "Why a[i](x) Is Slow"}),
    ("# Fast Kites\n\n♥ RL , Control\n+ a point", {"tags": ["RL", "Control"]}),
    ("# Fast Kites\n\n**作者： **甲、乙", {"authors": ["甲", "乙"]}),
    ("# Fast Kites\n\nLink: https://a.org/_k_/x.pdf", {"link": "https://a.org/_k_/x.pdf"}),
    ("# Fast Kites\n### Author:\n\n|Name|From|\n|-|-|\n|Ann Roe|Windhoek|", {"authors": []}),
    (f"# [Fast Kites]({ARXIV})\n\n_June 2020_\n\ntl;dr: Quick.", {"link": ARXIV, "date": "2020-06"}),
    (
        "# Paper\n* **Title**: Fast Kites\n* **Authors**: Ann Roe, Bo Li\n* **Year**: 2019",
        {"authors": TWO, "year": 2019},
    ),
    (
        "# Fast Kites\n\n**会议**: ICCV 2019  \n**关键词**: 风, 线",
        {"venue": "ICCV", "year": 2019, "tags": ["风", "线"]},
    ),
    ("# 快风筝\n\n> **论文**：*Fast Kites*\n>\n> **作者**：甲、乙 等", {"authors": ["甲", "乙"], "et_al": True}),
    ("### Paper:\n\nFast Kites\n\n### Author:\n\nAnn Roe\n\n### Year:\n\n2018", {"authors": ["Ann Roe"], "year": 2018}),
    ("# Fast Kites\n\nAnn Roe, Bo Li, ICCV, 2019", {"authors": TWO, "venue": "ICCV", "year": 2019}),
    ("Fast Kites\n==========\n*Ann Roe and Bo Li*", {"authors": TWO}),
    ("Fast Kites\n\nAuthor: Ann Roe\n\nPublished in: ICML. 2017", {"venue": "ICML", "year": 2017}),
    (
        "# Fast Kites\n**Authors:** Ann Roe\\*, Bo Li† (Wind Lab) | **Venue:** CVPR 2021 (oral)",
        {"authors": TWO, "venue": "CVPR"},
    ),
    ("# Fast Kites\n\n| | |\n|---|---|\n| Authors | Ann Roe, Bo Li |\n| Year | 2015 |", {"authors": TWO, "year": 2015}),
    (
        "# Fast Kites\n- Authors:\n  - Ann Roe\n  - Bo Li\n- arXiv: 1901.00010v2",
        {"authors": TWO, "arxiv": "1901.00010"},
    ),
    (
        f"[Arxiv 1901.00010] Fast Kites [[project page](https://a.org)] [[PDF]({ARXIV})] [[code (caffe)](https://b.org)]\n\nAnn Roe, Bo Li\n\nread 25/07/2019",
        {"arxiv": "1901.00010", "authors": TWO, "date": "2019-07-25"},
    ),
    (
        "# Fast Kites [2019-07-03]\n\nhttps://arxiv.org/pdf/1901.00010.pdf",
        {"date": "2019-07-03", "arxiv": "1901.00010"},
    ),
    (f"# Fast Kites\n\nThis builds on [another paper]({ARXIV}).", {"arxiv": None, "link": None}),
    ("# Fast Kites\n\nStrong Wind, Long Strings and Open Fields are all that it takes.", {"authors": []}),
    ("# Fast Kites\n\n## Related work\n\nAuthors: Cy Kim", {"authors": []}),
    (
        f"## Summary\n\nQuick.\n\n## Method\n\n{BIBTEX}",
        {"authors": ["Ann Müller", "Bo Li"], "et_al": True, "venue": "ICCV", "year": 2019},
    ),
    ("# Fast Kites\n\nAdvances in kites since 2015 have been quick.", {"venue": None, "year": None}),
    ("# Fast Kites\n\nAuthors - unlike readers - fly kites", {"authors": []}),
    ("# Fast Kites\n\nAuthors: Ann Roe a , Bo Li b", {"authors": TWO}),
    ("# Fast Kites\n\nAuthors: Ann Roe, Senior, Bo Li", {"authors": TWO}),
    ("# Fast Kites\n\n> By Ann Roe and Bo Li. Link", {"authors": []}),
    ("# Fast Kites\n\n> Roe, A. & Li, B. *Nature Kites* (2019).", {"venue": "Nature Kites", "year": 2019}),
    ("# Fast Kites (2019)", {"year": 2019}),
    ("# Fast Kites - ICCV'19", {"venue": "ICCV", "year": 2019}),
    ("# Fast Kites (ICCV 2019 Oral)", {"venue": "ICCV", "tags": ["Oral"]}),
    ("# Fast Kites (Roe et al., 2019)", {"authors": ["Roe"], "et_al": True, "year": 2019}),
    ("# ICCV 2019 | Fast Kites", {"venue": "ICCV"}),
    ("# Paper Review: Fast Kites", {}),
    ("---\ntitle: '[论文解读] Fast Kites'\n---\n# Fast Kites", {}),
    ("# 【论文笔记】Fast Kites", {}),
    ("# Fast Kites\nAnn Roe et al., Submitted on Oct 2016", {"authors": ["Ann Roe"], "year": 2016}),
    ("# Fast Kites\n### Ann Roe, Bo Li, ICCV 2019", {"authors": TWO}),
    ("# Fast Kites\n\nAnn Roe<sup>1</sup>, Bo Li<sup>1,2</sup>", {"authors": TWO}),
    (f"# Fast Kites\n\nICCV 2019 | [paper]({ARXIV})", {"venue": "ICCV", "arxiv": "1901.00010"}),
    ("# Fast Kites\n\nPublished at ICLR 2019", {"venue": "ICLR"}),
    (
        "# Fast Kites\n\n> Roe, A., & Li, B. (2019). Fast kites. arXiv:1901.00010.",
        {"authors": ["A. Roe", "B. Li"], "arxiv": "1901.00010"},
    ),
    ("# Fast Kites\n\n> Kim, C. (2020). Beyond fast kites. arXiv:2001.00010.", {"authors": [], "arxiv": None}),
    ("# Fast Kites\n\n## 1. 基本信息\n\n- 作者：Ann Roe，Bo Li\n- 来源：ICCV 2019", {"authors": TWO, "venue": "ICCV"}),
    ("# Fast Kites\n\n作者：Ann Roe\n\n會議：ICCV 2019", {"authors": ["Ann Roe"], "venue": "ICCV"}),
    ("# Fast Kites\n\nAuthors - Ann Roe, Bo Li", {"authors": TWO}),
    ("# Fast Kites\n\nAuthors:", {"authors": []}),
    ("Title: Fast Kites\nAuthors: Ann Roe\n         Bo Li", {"authors": TWO}),
    ("# Fast Kites\n\n| Field | Value |\n|-|-|\n| Venue / Year | ICCV 2019 |", {"venue": "ICCV", "categories": []}),
    (
        "# Fast Kites\n\n| Authors | Venue | Year |\n|-|-|-|\n| Ann Roe, Bo Li | ICCV | 2019 |",
        {"authors": TWO, "year": 2019},
    ),
    (f"# Fast Kites\n\nPaper: [{ARXIV}]({ARXIV})", {"arxiv": "1901.00010"}),
    ("# Fast Kites\n\nPaper: ICCV 2019", {"venue": "ICCV"}),
    ("# Fast Kites\n\n#wind #string", {"tags": ["wind", "string"]}),
    (f"# Fast Kites\n\n## Idea\n\n* Wind.\n* [Link to the paper]({ARXIV})", {"arxiv": "1901.00010"}),
    ("# Fast Kites\n\nWind Estimation, Gust Prediction", {"authors": []}),
    ("Title: *Fast Kites\\*: Again*", {"title": "Fast Kites*: Again"}),
    (f"# Fast Kites\n\nYear: 2020\n\n{BIBTEX}", {"year": 2020, "venue": "ICCV"}),
    ("### [Fast Kites](https://a.org/k.pdf)\n\n> PODC '07\n\n### Idea", {"venue": "PODC", "year": 2007}),
    ("# Fast Kites, 2023\nRoe et al, ICLR 2024", {"venue": "ICLR", "year": 2024}),
    ("# Fast Kites – Jan 2023", {"year": 2023, "published": "Jan 2023", "date": None}),
    ("# Fast Kites, ICLR March 2023", {"venue": "ICLR", "year": 2023}),
    ("# Fast Kites, NIPS 2017", {"venue": "NeurIPS", "year": 2017}),
    ("# Kites, 1990 – 2020", {"title": "Kites, 1990 – 2020", "year": None}),
    (f"# Fast Kites\nRoe et al., 2019\nPaper link - {ARXIV}", {"authors": ["Roe"], "arxiv": "1901.00010"}),
    (f"# Fast Kites\n\n## Idea\n\nWind.\n\nPaper link- {ARXIV}", {"arxiv": "1901.00010"}),
    (f"# Fast Kites\n\n## Idea\n\nPaper links are rare, but see {ARXIV}", {"arxiv": None}),
    (
        "# Fast Kites\n\n- 阅读状态：已读\n\n## 1. 论文信息\n\n- 难度：高\n- 作者：Ann Roe, Bo Li\n"
        f"- 链接：{ARXIV}\n- 会议 / 期刊 / 年份：ICML 2023\n- 关键词（3~8个）：风",
        {"authors": TWO, "arxiv": "1901.00010", "venue": "ICML", "tags": ["风"]},
    ),
    ("# Fast Kites\n\n## 1. First pass\n\n### 1.1 Paper info\n\nAuthors: Ann Roe", {"authors": ["Ann Roe"]}),
    ("# Fast Kites\n\nQuick.\n\n## Reference\n\nAuthors: Cy Kim", {"authors": []}),
    (
        "# Fast Kites\n\n著者：Ann Roe 他\nタグ：風、糸\n発表年：2019",
        {"et_al": True, "tags": ["風", "糸"], "year": 2019},
    ),
    ("# Fast Kites\n\n- 저자: 김철수 외\n- 날짜: 2020년 3월 4일", {"authors": ["김철수"], "date": "2020-03-04"}),
    (
        "title:: Fast Kites\ntype:: article\nauthors:: [[Ann Roe]], [[Bo Li]]\ntags:: wind, [[long string]]",
        {"authors": TWO, "tags": ["wind", "long string"]},
    ),
    (
        "> [!info] Metadata\n> **Title**:: Fast Kites\n> **FirstAuthor**:: Roe, Ann\n> **Author**:: Li, Bo",
        {"authors": TWO},
    ),
    (
        "> [!Cite]\n> Roe, A., & Li, B. (2019). Fast Kites. Journal of Wind, 12(3), 1-9.",
        {"authors": ["A. Roe", "B. Li"], "venue": "Journal of Wind", "year": 2019},
    ),
    (
        "> [!Cite]\n> Roe, A., & Li, B. (2019). Fast Kites. ICCV.\n\n>[!Synth]\n>**Contribution**:: Speed\n\n"
        ">[!md]\n> **FirstAuthor**:: Roe, Ann\n> **Author**:: Li, Bo\n~\n> **Title**:: Fast Kites\n> **DOI**:: 10.1234/k",
        {"authors": TWO, "venue": "ICCV", "doi": "10.1234/k"},
    ),
    ("# Fast Kites\n\n> [!Cite]\n> Kim, C. (2020). Slow Gliders. ICML.", {"authors": []}),
    (
        '# Fast Kites in Cold Valleys\nRoe, Ann, et al. "Zip: Fast kites in cold valleys." ICML. 2019.',
        {"title": "Fast Kites in Cold Valleys", "authors": ["Ann Roe"], "venue": "ICML"},
    ),
]

BYLINES = [
    ("Roe et al., ACL 2022", ["Roe"], "ACL", 2022),
    ("By Roe et al, OpenAI, NeurIPS 2022", ["Roe"], "NeurIPS", 2022),
    ("Roe and Li, ACL 2018", ["Roe", "Li"], "ACL", 2018),
    ("Roe et al, March 2024", ["Roe"], None, 2024),
    ("Roe et al., - June 2024", ["Roe"], None, 2024),
    ("Roe et al. (Wind Lab, MIT etc) NeurIPS 2023", ["Roe"], "NeurIPS", 2023),
    ("Roe et al, 2020 (training data)", ["Roe"], None, 2020),
    ("Roe et al. NeurIPS , 2023", ["Roe"], "NeurIPS", 2023),
    ("Ann Roe et al., ACL 2020, Windy Institute.", ["Ann Roe"], "ACL", 2020),
    ("Ann Roe et al., Jul 2019", ["Ann Roe"], None, 2019),
    ("Ann Roe, July 2023", ["Ann Roe"], None, 2023),
    ("Ann Roe COLING, 2022", ["Ann Roe"], "COLING", 2022),
    ("Ann Roe, Kite Magazine, 2012", ["Ann Roe"], "Kite Magazine", 2012),
    ("Technical Report, 1994", [], "Technical Report", 1994),
    ("Submitted on 23 Feb 2018 (v1), last revised 25 Jun 2018, ICML", [], "ICML", 2018),
    ("_2013, cited by 12_", [], None, 2013),
    ("> 2015", [], None, 2015),
    ("> by A Roe · 1994", ["A Roe"], None, 1994),
    ("> IEEE 27th Conference on Kites, 2011", [], "IEEE 27th Conference on Kites", 2011),
    ("> Proc. ACM Wind Eng., 2023", [], "Proc. ACM Wind Eng", 2023),
    ("> KITE '97", [], "KITE", 1997),
    ("> Journal of Wind, April 1988", [], "Journal of Wind", 1988),
    ("> Journal of Wind, Volume 4, Issue 6", [], "Journal of Wind", None),
    ("> ACM Wind Review, Volume 4, Issue 6 • December 2007 • pp 205–220", [], "ACM Wind Review", 2007),
    ("> CIDR 2021. Ann Roe, Bo Li", TWO, "CIDR", 2021),
    ("> Zip, SIGMOD '79", [], "SIGMOD", 1979),
    ("[Real Time, Low Power]", [], None, None),
    ("Roe et al. (2019) showed that kites fly.", [], None, None),
    ("Roe et al., Slow Gliders, CVPR 2019", [], None, None),
]


@pytest.mark.parametrize(("written", "authors", "venue", "year"), BYLINES)
def test_a_line_under_the_title(site_of, written, authors, venue, year):
    paper = site_of({"k.md": f"# Fast Kites\n\n{written}\n\nThe text begins.\n"}).paper("k.md")
    assert [paper[name] for name in ("authors", "venue", "year", "date")] == [authors, venue, year, None]


@pytest.mark.parametrize(
    ("written", "authors", "venue", "year"),
    [
        ("### Ann Roe and Bo Li, Universiteit van Windhoek - ICLR 2014", TWO, "ICLR", 2014),
        ("### Ann Roe, Bo Li, UC Windward - ICLR 2014 (oral)", TWO, "ICLR", 2014),
        ("### Ann Roe et al. (Windward Univ. KITE) - CVPR 2018", ["Ann Roe"], "CVPR", 2018),
        ("## Ann Roe et al.,Windward/Google - ICLR 2022", ["Ann Roe"], "ICLR", 2022),
        ("## Ann Roe et al., Windward University", ["Ann Roe"], None, None),
        ("### Ann Roe, Bo Li (Windward) - ICLR submission", TWO, None, None),
        ("### Author Information - CVPR 2021", [], "CVPR", 2021),
        ("## Ann Roe et al., Slow Gliders in Calm Air - ICLR 2022", [], None, None),
        ("## Roe et al., ACL 2020\n\nOne view.\n\n## Li et al., ACL 2021\n\nAnother.", [], None, None),
    ],
)
def test_a_heading_under_the_title_with_affiliations(site_of, written, authors, venue, year):
    paper = site_of({"k.md": f"# Fast Kites\n{written}\n#### Summarized by Cy\n\nThe text begins.\n"}).paper("k.md")
    assert [paper[name] for name in ("authors", "venue", "year")] == [authors, venue, year]


@pytest.mark.parametrize(
    ("spellings", "venue"),
    [
        (["NIPS", "NeurIPS"], "NeurIPS"),
        (["CVPRW", "CVPR Workshop", "CVPR Workshops"], "CVPR Workshop"),
        (["RAL", "RA-L"], "RA-L"),
        (["PAMI", "T-PAMI", "TPAMI"], "TPAMI"),
    ],
)
def test_a_venue_has_one_name(site_of, spellings, venue):
    site = site_of({f"{at}.md": f"# Kites {at}\n\nVenue: {name} 2017" for at, name in enumerate(spellings)})
    assert [paper["venue"] for paper in site.papers] == [venue] * len(spellings)


def test_a_date_of_publication_and_an_institution_stay_on_the_page(site_of):
    front = "---\ndate: 2008-11-01\njournal: Wind\ncitekey: roe08\n---\n"
    text = site_of({"k.md": f"{front}# Fast Kites\n\nRoe et al., Windy Institute, 2008"}).page("k.html").text()
    assert "2008-11-01" in text
    assert "Windy Institute" in text


def test_a_callout_of_fields_moves_into_the_card(site_of):
    site = site_of({"k.md": "> [!md]\n> **FirstAuthor**:: Roe, Ann\n~\n> **Title**:: Fast Kites\n\nText."})
    assert site.prose("k.html").text().strip() == "Text."


def test_a_first_heading_that_links_to_a_file_is_the_title(site_of):
    site = site_of({"k.md": "### [Fast Kites](k.pdf)\n\n> SOSP 2019\n\n### Idea\n\nWind.", "k.pdf": b"%PDF"})
    assert [site.paper("k.md")[name] for name in ("title", "venue")] == ["Fast Kites", "SOSP"]


@pytest.mark.parametrize(("written", "expected"), FRONT_MATTER)
def test_front_matter(site_of, written, expected):
    site = site_of({"k.md": f"---\n{written}\n---\nText.\n"})
    assert {name: site.paper("k.md")[name] for name in expected} == expected
    assert site.stderr == ""


@pytest.mark.parametrize(("written", "expected"), HEADERS)
def test_header(site_of, written, expected):
    paper = site_of({"k.md": f"{written}\n\nThe text begins.\n"}).paper("k.md")
    expected = {"title": "Fast Kites", **expected}
    assert {name: paper[name] for name in expected} == expected


@pytest.mark.parametrize("heart", ["♥", "&hearts;"])
def test_a_file_name_with_an_arxiv_id(site_of, heart):
    (paper,) = site_of({"1901.00010 - Fast Kites.md": f"# 1901.00010 - Fast Kites\n\n{heart} DL , CV , RNN\n"}).papers
    assert (paper["title"], paper["arxiv"], paper["tags"]) == ("Fast Kites", "1901.00010", ["DL", "CV", "RNN"])
    assert paper["url"] == "1901.00010%20-%20Fast%20Kites.html"


def test_a_file_name_with_a_date(site_of):
    (paper,) = site_of({"2019-07-03-Fast Kites.md": "Quick."}).papers
    assert (paper["title"], paper["date"]) == ("Fast Kites", "2019-07-03")


def test_sources_rank_front_matter_header_bibtex_index_file_name(site_of):
    site = site_of(
        {
            "README.md": "- [Kites](2001-02-03-k.md) <kbd>ICCV 2011</kbd> [[paper](https://a.org/k.pdf)]",
            "2001-02-03-k.md": f"---\ntitle: Fast Kites\n---\n# Quick Kites\n\nAuthors: Cy Kim\n\n{BIBTEX}",
        }
    )
    (paper,) = site.papers
    assert [paper[name] for name in ("title", "authors", "year", "link", "date")] == [
        "Fast Kites",
        ["Cy Kim"],
        2019,
        "https://a.org/k.pdf",
        "2001-02-03",
    ]
    assert "Quick Kites" in site.page("2001-02-03-k.html").css_first("article").text()


def test_bibtex_of_another_paper_is_only_a_reference(site_of):
    assert site_of({"g.md": f"# Slow Gliders\n\nThey cite:\n\n{BIBTEX}"}).paper("g.md")["authors"] == []


def test_a_header_line_moves_into_the_card_whole_and_once(site_of):
    site = site_of(
        {
            "k.md": "# Fast Kites\n\n**Authors**: Ann Roe\n**Lab**: Windward\n**Venue**: ICCV 2019 (best demo)\n**Code**: not released\n\nText."
        }
    )
    article = site.page("k.html").css_first("article").text()
    assert [article.count(words) for words in ("Fast Kites", "Ann Roe", "Windward", "best demo", "not released")] == [
        1
    ] * 5
    assert site.prose("k.html").text().strip() == "Text."


def test_an_author_is_not_linked_inside_a_longer_name(site_of):
    names = [f"Ann Roe{chr(97 + at // 26)}{chr(97 + at % 26)}" for at in range(420)]
    files = {f"{at}.md": f"# Kites {at}\n\n**Authors**: {', '.join(names[at::10])}" for at in range(10)}
    both = "**Authors**: Bo Lin, Bo Li (equal parts)"
    site = site_of(files | {"k.md": f"# Fast Kites\n\n{both}", "g.md": "# Gliders\n\n**Authors**: Bo Li"})
    assert site.texts("k.html", ".authors a") == ["Bo Li"]


def test_a_notes_category_means_the_indexs(site_of):
    site = site_of(
        {"README.md": "## Visual Tracking\n- [G](g.md)", "g.md": "", "k.md": "---\ncategory: visual tracking\n---\n"}
    )
    assert [paper["categories"] for paper in site.papers] == [["Visual Tracking"]] * 2


@pytest.mark.parametrize(
    ("other", "date"), [("25/07/2019", "2019-04-03"), ("07/25/2019", "2019-03-04"), ("01/02/2019", None)]
)
def test_the_collection_settles_the_order_of_day_and_month(site_of, other, date):
    site = site_of({"k.md": "# Fast Kites\n\nread 03/04/2019", "g.md": f"# Gliders\n\nread {other}"})
    assert site.paper("k.md")["date"] == date
    assert ("03/04/2019" in site.read("k.html")) == (date is None)


def test_dates_have_one_order_and_an_impossible_one_is_a_warning(site_of):
    dates = {
        "a.md": "2024-02-30",
        "b.md": "2024-03-01 10:00:00 +0200",
        "c.md": "2024-03-02T09:00:00",
        "d.md": "2024-01-05",
    }
    site = site_of({name: f"---\ntitle: {name[0]}\ndate: {date}\n---\n" for name, date in dates.items()})
    assert "a.md:3: warning: '2024-02-30' is not a date in the calendar" in site.stderr
    assert site.texts("timeline.html", ".title") == ["c", "b", "d"]


def test_a_user_can_add_labels(site_of):
    site = site_of(
        {"notes.toml": '[labels]\nauthors = ["Verfasser"]', "k.md": "# Drachen\n\nVerfasser: Ann Roe, Bo Li"}
    )
    assert site.paper("k.md")["authors"] == TWO


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("---\ntitle: Secret\n\nText", 1, "never closed"),
        ("---\ntitle: Secret\ntags: [a, b\n---\n", 3, "unreadable front matter"),
        ("---\ntitle: Secret\ndraft:true\n---\n", 3, "unreadable front matter"),
        ("---\ntitle: Secret\n  draft: true\n---\n", 3, "unreadable front matter"),
        ("---\ntitle: Secret\ndraft: perhaps\n---\n", 3, "neither true nor false"),
        (b"# Secret\n\ncaf\xe9\n", 3, "not UTF-8"),
        ("# Secret".encode("utf-16-le"), 1, "not UTF-8"),
    ],
)
def test_a_note_that_cannot_be_read_is_withheld_and_the_rest_builds(site_of, content, line, cause):
    site = site_of({"bad.md": content, "good.md": "# Fast Kites"}, status=1)
    assert site.stderr.startswith(f"bad.md:{line}: error: ")
    assert cause in site.stderr
    assert [paper["source"] for paper in site.papers] == ["good.md"]
    assert not site.has("bad.html")


def test_rules_at_the_top_are_not_front_matter(site_of):
    assert "A motto" in site_of({"k.md": "---\n\nA motto\n\n---\n\nText."}).prose("k.html").text()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("2019-7-3-Fast Kites", {"date": "2019-07-03"}),
        ("20190703_Fast_Kites", {"date": "2019-07-03"}),
        ("2020 Fast Kites", {"year": 2020}),
        ("CVPR2020_Fast_Kites", {"venue": "CVPR", "year": 2020}),
    ],
)
def test_a_file_name_gives_facts_and_outranks_a_heading_that_only_says_notes(site_of, name, expected):
    (paper,) = site_of({f"{name}.md": "# Notes\n\nQuick."}).papers
    expected = {"title": "Fast Kites", **expected}
    assert {field: paper[field] for field in expected} == expected


@pytest.mark.parametrize(
    ("name", "text", "year"), [("2020 Vision", "", None), ("2001 Space Kites", "Year: 1968", 1968)]
)
def test_a_number_that_is_not_the_year_stays_in_the_title(site_of, name, text, year):
    (paper,) = site_of({f"{name}.md": f"{text}\n\nQuick."}).papers
    assert (paper["title"], paper["year"]) == (name, year)


def test_a_key_that_is_there_twice_is_a_warning_and_the_last_counts(site_of):
    site = site_of({"k.md": "---\nyear: 2018\ntitle: Kites\nYear: 2019\n---\n"})
    assert site.paper("k.md")["year"] == 2019
    assert site.stderr == "k.md:4: warning: the key 'year' is also on line 2; keep one of them\n"


@pytest.mark.parametrize(
    "content",
    [
        b'{\n "title": "Fast Kites",\n "year": 2019\n}\nText.',
        b"<!-- generated -->\n---\ntitle: Fast Kites\nyear: 2019\n---\nText.",
        "---\r\ntitle: Fast Kites\r\nyear: 2019\r\n---\r\nText.".encode("utf-16"),
    ],
)
def test_front_matter_in_other_forms(site_of, content):
    site = site_of({"k.md": content})
    assert [site.paper("k.md")[name] for name in ("title", "year")] == ["Fast Kites", 2019]
    assert site.prose("k.html").text().strip() == "Text."


def test_explain_shows_the_claims_that_lost_and_why(collection):
    collection.write(
        {
            "README.md": "- [Kites](k.md), CVPR 2018",
            "k.md": "---\nvenue: ICCV\n---\n# Quick Kites\n\nTitle: Fast Kites\n\nYear: 2019",
        }
    )
    lines = [" ".join(line.split()) for line in run("explain", collection.folder / "k.md").stdout.splitlines()]
    assert lines[1:] == [
        "title Fast Kites k.md:6 (header)",
        "not Quick Kites k.md:4 (title line): the other is stated more directly",
        "not Kites README.md:1 (index entry): header outranks index entry",
        "not K k.md:1 (file name): header outranks file name",
        "venue ICCV k.md:2 (front matter)",
        "not CVPR README.md:1 (index entry): front matter outranks index entry",
        "year 2019 k.md:8 (header)",
        "not 2018 README.md:1 (index entry): it goes with a venue that lost",
    ]


def test_the_table_of_fields_has_its_labels_as_they_are_looked_up():
    labels = Labels({})
    typed = [(label, FIELD_NAMED[field].name) for field, words in LABELS.items() for label in words]
    assert [(label, labels.field(label)) for label, _ in typed] == typed
