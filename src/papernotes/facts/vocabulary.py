"""The words that people use for links and headings, and the data files of labels and venues."""

import re
import tomllib
from functools import lru_cache
from pathlib import Path
from typing import Any

from papernotes.common.text import fold, undecorated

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
    "|paper details|reference|信息|基本信息|论文信息|文章信息|元信息|元数据"
    "|論文情報|書誌情報|基本情報|논문 정보|기본 정보".split("|")
)
SECTION_HEADINGS = frozenset(
    "summary|abstract|introduction|overview|background|motivation|problem|problem statement|notes|note|tl;dr|tldr"
    "|contributions|contribution|key points|key ideas|main idea|idea|method|approach|result|experiment"
    "|conclusion|takeaway|key takeaway|thought|review|what|contents|table of contents"
    "|intro|methodology|resume|resumen|resumo|introduccion|introducao"
    "|概括|概述|摘要|总结|简介|背景|动机|引言|一句话总结|目录|笔记".split("|")
)
# What is listed under these is a paper only if it links to a paper or a note.
_OF_OTHER_THINGS = (
    "about(?: me| us)?|news|updates|changelog|blogs?|posts|talks|contact|contributors|maintainers|acknowledge?ments"
    "|books|courses|tutorials|lectures|podcasts|websites|links|resources|leaderboards?|libraries|repos|repositories"
    "|关于我?|更新(?:日志|记录)?|博客|致谢|贡献者|课程|教程|资源|链接|排行榜"
)
_BESIDE_THEM = "and|other|more|useful|helpful|related|recommended|online|journals|videos|tools|其他|相关|推荐|[ /&,、]"
OTHER_LIST_HEADING = re.compile(rf"(?:{_BESIDE_THEM})*+(?:{_OF_OTHER_THINGS})(?:{_BESIDE_THEM}|{_OF_OTHER_THINGS})*+")
REFERENCE_HEADINGS = frozenset(
    "references|reference|bibliography|works cited|citations|literature|参考文献|参考|参考资料|引用文献".split("|")
)
UNREAD = frozenset(
    "to read|toread|unread|not read|todo|to do|not started|queued|backlog|inbox|want to read|未读|待读|未読|積読".split(
        "|"
    )
)
BEING_READ = frozenset(
    "reading|currently reading|now reading|being read|在读|阅读中|正在阅读|読書中|읽는 중".split("|")
)
STATES = frozenset("todo|to do|to read|wip|doing|reading|done|read|unread|new".split("|"))
NOTHING = frozenset(
    "|-|—|–|?|n/a|na|none|null|unknown|tbd|todo|anonymous|无|暂无|未知|待补充|待定|匿名|未提供|未公开|未注明|不详|待确认".split(
        "|"
    )
)


def read_data_file(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


@lru_cache(maxsize=4096)
def label_key(label: str) -> str:
    folded = " ".join(label.lower().split()) if label.isascii() else fold(undecorated(label))
    return " ".join(folded.replace("_", " ").replace("-", " ").strip(" :*.").split()).replace(" / ", "/")


@lru_cache(maxsize=4096)
def is_link_word(label: str) -> bool:
    """Tell whether a link's label says what kind of link it is, rather than naming a paper."""
    if len(label) > 40:
        return False
    key = fold(label).strip(" .:")
    if NOTE_WORDS.fullmatch(key) or OTHER_LINK_WORDS.fullmatch(key) or not any(map(str.isalnum, key)):
        return True
    is_short = len(key.partition("(")[0].split()) <= 2 and ": " not in key.removeprefix("arxiv: ")
    return is_short and bool(PAPER_WORDS.fullmatch(key) or re.fullmatch(r"(?:code|github|代码)\d?\b.*", key))


@lru_cache(maxsize=4096)
def is_note_word(label: str) -> bool:
    """Tell whether a link's label is like `Summary` or `Notes (part 2)`."""
    return bool(NOTE_WORDS.fullmatch(fold(label).partition(" (")[0]))
