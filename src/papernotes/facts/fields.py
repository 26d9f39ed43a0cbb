"""The table of fields. A new one takes a row here: its name and its labels are enough."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from msgspec import Struct

from papernotes.common.patterns import regex
from papernotes.common.text import fold
from papernotes.facts import readers
from papernotes.facts.claims import Claim, Finding, claim
from papernotes.facts.vocabulary import label_key
from papernotes.markdown.phrase import Phrase
from papernotes.markdown.values import parse_phrase


class Field(Struct, frozen=True, gc=False):
    """With no reader, its value is the text as typed. That shows on the card, and is a key in `papers.json`."""

    name: str
    labels: str
    """Each as `label_key` gives it."""
    read: Callable[[Phrase], Finding] | None = None
    read_key: Callable[[list[str], bool], Sequence[Claim]] | None = None
    """For front matter, if that differs. It takes the items, and whether they came as a list."""
    starts_the_text: bool = False
    """Its label ends the header."""
    identity: Callable[[Any], object] | None = None
    """Given for a field that gathers the values of all sources: what makes two of them the same."""


FIELDS = (
    Field("id", "id, paper id, 编号", readers.paper_id),
    Field(
        "title",
        "title, paper title, paper name, full title, paper, papers, original title,"
        " english title, 标题, 题目, 论文, 论文标题, 论文题目, 论文名称, 论文名,"
        " 原文标题, 英文标题, 文章, 文章标题, 標題,"
        " 題目, 論文, タイトル, 論文名, 論文タイトル, 題名, 제목, 논문, 논문 제목",
        readers.title,
        readers.title_as_typed,
    ),
    Field(
        "authors",
        "author, authors, author(s), by, written by, creator, creators, paper author,"
        " paper authors, 作者, 论文作者, 作者列表, 作者信息, 著者, 著者名, 저자,"
        " first author, firstauthor",
        readers.authors,
        readers.listed_authors,
    ),
    Field(
        "venue",
        "venue, conference, conf, journal, booktitle, published in, published at,"
        " publication, proceedings, accepted at, accepted by, accepted to, appeared in,"
        " pub, conference/journal, journal/conference, venue/year, year/venue,"
        " venue & year, conference/year, publication title, publicationtitle,"
        " publication venue, 會議, 학회, 会议/年份, 期刊/年份, 会议, 期刊, 期刊会议,"
        " 会议期刊, 会议/期刊, 期刊/会议, 发表,"
        " 发表于, 发表会议, 发表期刊, 发表状态, 出处, 发表 venue, 学会, 会議, 掲載誌, 論文誌, 発表先, 저널, 학술지",
        readers.venue,
    ),
    Field(
        "year",
        "year, publication year, 年份, 发表年份, 年, 発表年, 出版年, 発行年, 연도, 년도, 발표 연도, 출판 연도",
        readers.year,
    ),
    Field(
        "published",
        "published, publication date, published on, release date, released, submitted,"
        " 发布时间, 发表时间, 发布日期, 发表日期, 时间, 来源, 论文来源, 公開日, 投稿日, 発表日, 발표일, 출판일",
        readers.published,
        readers.published_key,
    ),
    Field("arxiv", "arxiv, arxiv id, arxiv link, arxiv url, eprint, arxiv 链接, arxiv链接, arxiv 编号", readers.arxiv),
    Field("doi", "doi", readers.doi),
    Field(
        "link",
        "link, links, url, paper link, paper url, link to paper, link to the paper,"
        " paperurl, pdf, source, openreview, 链接, 论文链接, 论文地址, 原文, 原文链接, 地址, 連結, 論文連結,"
        " リンク, 論文リンク, 論文url, 링크, 논문 링크",
        partial(readers.links, "Paper"),
    ),
    Field(
        "code",
        "code, github, repo, repository, implementation, source code, code link, git repo,"
        " 代码, 代码链接, 代码地址, 源码, コード, 実装, 코드",
        partial(readers.links, "Code"),
    ),
    Field(
        "project",
        "project, project page, website, homepage, 项目, 项目页, 项目主页, 主页",
        partial(readers.links, "Project"),
    ),
    Field(
        "categories",
        "category, categories, topic, topics, area, field, 分类, 类别, 领域, 方向,"
        " カテゴリ, カテゴリー, 分野, 분류, 분야, 카테고리",
        readers.categories,
        readers.unsplit_categories,
    ),
    Field(
        "tags",
        "tag, tags, keyword, keywords, key words, labels, 标签, 关键词, 关键字, 分类标签,"
        " 標籤, 關鍵詞, タグ, キーワード, 태그, 키워드",
        readers.tags,
        readers.listed_tags,
        identity=str.lower,
    ),
    Field(
        "date",
        "date, read, read on, date read, reading date, read date, added, created,"
        " reviewed, 日期, 阅读日期, 阅读时间, 笔记日期, 日付, 読んだ日, 날짜, 읽은 날짜",
        readers.date,
    ),
    Field(
        "summary",
        "summary, tl;dr, tldr, tl dr, description, one line summary,"
        " one sentence summary, 一句话总结, 一句话概括, 一句话, 摘要, 简介, 概述, 概要, 要約, 요약, 한 줄 요약",
        readers.nothing,
        readers.summary,
        starts_the_text=True,
    ),
    Field(
        "affiliation",
        "affiliation, affiliations, institution, institutions, organization,"
        " organisation, 机构, 单位, 作者单位, 所属, 소속",
        readers.nothing,
    ),
    Field("bibtex", "bibtex, bib, citation, cite, 引用", readers.nothing, starts_the_text=True),
    Field(
        "citekey", "citekey, cite key, citation key, citationkey, bibtex key", readers.citekey, readers.citekey_as_typed
    ),
    Field("volume", "volume", partial(readers.numbered, "volume")),
    Field("number", "issue, number", partial(readers.numbered, "number")),
    Field("pages", "pages", partial(readers.numbered, "pages")),
    Field("publisher", "publisher", readers.publisher),
    Field("notes", "note, notes, my notes, review, 笔记, 解读", readers.nothing, starts_the_text=True),
    Field(
        "presenters",
        "presenter, presenters, presenter(s), presented by, speaker, speakers, leader, discussion leader, led by, host,"
        " moderator, 报告人, 主讲人, 分享人, 汇报人, 讲者, 発表者, 担当, 担当者, 발표자",
    ),
    Field("links", "", readers.nothing, identity=lambda link: link[1]),
)

FIELD_NAMED = {field.name: field for field in FIELDS}
GATHERED = {field.name: field.identity for field in FIELDS if field.identity}
_HINT = regex(r" ?\(\d[^()]*\)$")
_FIELD_OF_LABEL = {word: field.name for field in FIELDS for word in field.labels.split(", ") if word}


class Labels:
    """The built-in labels and the user's own."""

    def __init__(self, synonyms: Mapping[str, tuple[str, ...]], own_fields: Sequence[str] = ()) -> None:
        ours = {label_key(word): field for field, words in synonyms.items() if field in FIELD_NAMED for word in words}
        self._fields = _FIELD_OF_LABEL | ours
        self._own = {label_key(word): name for name in own_fields for word in (name, *synonyms.get(name, ()))}
        self.has_own = bool(own_fields)

    def own(self, label: str) -> str:
        """The field in the `fields` setting that it names. A likeness is not enough: other keys are private."""
        return self._own.get(label_key(label), "") if self.has_own else ""

    def may_have_own(self, text: str) -> bool:
        """A cheap test, which spares most notes a whole parse."""
        folded = fold(text)
        return any(key.partition(" ")[0].partition("/")[0] in folded for key in self._own)

    def field(self, label: str) -> str:
        if (field := self._fields.get(key := label_key(label), "")) or not ("/" in key or key.endswith(")")):
            return field
        # A template may join labels, as in `Journal / Year`, or add a hint, as in `Keywords (3 to 8)`.
        fields = {self._fields.get(part, "") for part in _HINT.sub("", key).split("/")}
        return "venue" if fields == {"venue", "year"} else fields.pop() if len(fields) == 1 else ""


def read_field(name: str, value: Phrase) -> Finding:
    if not (field := FIELD_NAMED.get(name)):
        return Finding()
    return field.read(value) if field.read else Finding(claim(name, value.plain), not value.has_named_link)


def read_key(name: str, items: list[str], *, is_list: bool) -> Sequence[Claim]:
    if not (field := FIELD_NAMED.get(name)) or not items:
        return ()
    if field.read_key:
        return field.read_key(items, is_list)
    values = items if field.read else [", ".join(items)]
    return [each for item in values for each in read_field(name, parse_phrase(item)).claims]


def rule_of(label: str, rule: str) -> str:
    """Editors stamp a note when it is made, which says less than any other date of when its paper was read."""
    return "day the note was made" if label_key(label) in ("created", "added") else rule


def starts_the_text(name: str) -> bool:
    return name in FIELD_NAMED and FIELD_NAMED[name].starts_the_text
