"""The words that people use for a paper's fields and links."""

import re
from collections.abc import Mapping
from functools import lru_cache

from papernotes.common.text import fold, undecorated
from papernotes.project.settings import LabelField

_SYNONYMS = {
    "id": "id, paper id, 编号",
    "title": "title, paper title, paper name, full title, paper, papers, original title, english title,"
    " 标题, 题目, 论文, 论文标题, 论文题目, 论文名称, 论文名, 原文标题, 英文标题, 文章, 文章标题,"
    " 標題, 題目, 論文, タイトル, 제목",
    "authors": "author, authors, author(s), by, written by, creator, creators, paper author, paper authors,"
    " 作者, 论文作者, 作者列表, 作者信息, 著者, 저자",
    "venue": "venue, conference, conf, journal, booktitle, published in, published at, publication, proceedings,"
    " accepted at, accepted by, accepted to, appeared in, pub, conference/journal, journal/conference,"
    " venue/year, year/venue, venue & year, conference/year, publication title, publicationtitle, publication venue,"
    " 會議, 학회,"
    " 会议/年份, 期刊/年份, 会议, 期刊, 期刊会议, 会议期刊, 会议/期刊, 期刊/会议,"
    " 发表, 发表于, 发表会议, 发表期刊, 发表状态, 出处",
    "year": "year, publication year, 年份, 发表年份, 年",
    "published": "published, publication date, published on, release date, released, submitted,"
    " 发布时间, 发表时间, 发布日期, 发表日期, 时间, 来源, 论文来源",
    "arxiv": "arxiv, arxiv id, arxiv link, arxiv url, eprint, arxiv 链接, arxiv链接, arxiv 编号",
    "doi": "doi",
    "link": "link, links, url, paper link, paper url, link to paper, link to the paper, paperurl, pdf, source,"
    " openreview, 链接, 论文链接, 论文地址, 原文, 原文链接, 地址, 連結, 論文連結",
    "code": "code, github, repo, repository, implementation, source code, code link, 代码, 代码链接, 代码地址, 源码",
    "project": "project, project page, website, homepage, 项目, 项目页, 项目主页, 主页",
    "categories": "category, categories, topic, topics, area, field, 分类, 类别, 领域, 方向",
    "tags": "tag, tags, keyword, keywords, key words, labels, 标签, 关键词, 关键字, 分类标签",
    "date": "date, read, read on, date read, reading date, read date, added, created, reviewed,"
    " 日期, 阅读日期, 阅读时间, 笔记日期",
    "summary": "summary, tl;dr, tldr, tl dr, description, one line summary, one sentence summary,"
    " 一句话总结, 一句话概括, 一句话, 摘要, 简介, 概述",
    "affiliation": "affiliation, affiliations, institution, institutions, organization, organisation,"
    " 机构, 单位, 作者单位",
    "bibtex": "bibtex, bib, citation, cite, 引用",
    "notes": "note, notes, my notes, review, 笔记, 解读",
}

# Labels of links that lead to the paper itself, to our note on it, and to anything else.
PAPER_WORDS = re.compile(
    r"(?:the |original |full )?(?:arxiv.{0,20}|papers?|pdf|doi|link|url|abs|abstract|openreview|preprint|pub"
    r"|link to (?:the )?paper|paper link|论文|原文|链接|论文链接|原文链接|论文地址)"
)
NOTE_WORDS = re.compile(
    r"(?:my |paper |reading |read |short |full |detailed )?(?:notes?|summary|review|write-?up)|read more|中文|详情"
    r"|(?:阅读|论文|中文|我的)?(?:笔记|解读|精读|总结)|📝"
)
CODE_WORDS = re.compile(
    r"(?:official |source )?(?:code|github|repo|implementation|pytorch|tensorflow|代码|源码).{0,20}"
)
OTHER_LINK_WORDS = re.compile(
    r"(?:project(?: page| website)?|web ?(?:site|page)|home ?page|page|slides?|video|talk|poster|blog(?: ?post)?"
    r"|article|demo|data(?:set)?|models?|supp\w*|bib(?:tex)?|here|项目(?:页面?)?|项目主页|主页|视频)"
)

INFO_HEADINGS = frozenset(
    "info|information|paper info|paper information|basic info|basic information|metadata|meta|meta info|details"
    "|paper details|reference|信息|基本信息|论文信息|文章信息|元信息".split("|")
)
SECTION_HEADINGS = frozenset(
    "summary|abstract|introduction|overview|background|motivation|problem|problem statement|notes|note|tl;dr|tldr"
    "|contributions|contribution|key points|key ideas|main idea|idea|method|approach|result|experiment"
    "|conclusion|takeaway|key takeaway|thought|review|what|contents|table of contents"
    "|概括|概述|摘要|总结|简介|背景|动机|引言|一句话总结|目录|笔记".split("|")
)
PAPER_LIST_HEADINGS = frozenset(
    "paper list|list of papers|papers to read|reading list|to read|论文列表|文献列表|待读论文".split("|")
)
# What is listed under these is a paper only if it links to a paper or a note.
OTHER_LIST_HEADINGS = frozenset(
    "about|about me|about us|news|updates|changelog|blog|blogs|blog posts|posts|talks|contact|contributors"
    "|maintainers|acknowledgements|acknowledgments|关于|关于我|更新|更新日志|更新记录|博客|致谢|贡献者".split("|")
)
REFERENCE_HEADINGS = frozenset(
    "references|reference|bibliography|works cited|citations|literature|参考文献|参考|参考资料|引用文献".split("|")
)
NOTHING = frozenset(
    "|-|—|–|?|n/a|na|none|null|unknown|tbd|todo|anonymous|无|暂无|未知|待补充|待定|匿名|未提供|未公开|未注明|不详|待确认".split(
        "|"
    )
)


@lru_cache(maxsize=4096)
def label_key(label: str) -> str:
    return " ".join(fold(undecorated(label)).replace("_", " ").replace("-", " ").strip(" :*.").split()).replace(
        " / ", "/"
    )


_FIELD_OF = {label_key(word): field for field, listed in _SYNONYMS.items() for word in listed.split(",")}


class Labels:
    """The built-in labels and the user's own."""

    def __init__(self, synonyms: Mapping[LabelField, tuple[str, ...]]) -> None:
        self._own = {label_key(word): field for field, listed in synonyms.items() for word in listed}

    def field(self, label: str) -> str:
        key = label_key(label)
        return self._own.get(key) or _FIELD_OF.get(key, "")


def is_link_word(label: str) -> bool:
    """Whether a link's label says what kind of link it is, rather than naming a paper."""
    if len(label) > 40:
        return False
    key = fold(label).strip(" .:")
    if NOTE_WORDS.fullmatch(key) or OTHER_LINK_WORDS.fullmatch(key) or not any(map(str.isalnum, key)):
        return True
    is_short = len(key.partition("(")[0].split()) <= 2 and ": " not in key.removeprefix("arxiv: ")
    return is_short and bool(PAPER_WORDS.fullmatch(key) or re.fullmatch(r"(?:code|github|代码)\d?\b.*", key))
