"""A comment leaves no trace, and takes no other word with it."""

import os
import random
import re

import comrak
import pytest
from selectolax.lexbor import LexborHTMLParser
from support import Collection, shared, snapshot

MARK = "zanzibar"
ROUNDS = range(int(os.environ.get("NOTES_FUZZ", "3")))


def has_trace(site):
    return [name for name, content in snapshot(site.folder).items() if MARK.encode() in content]


@pytest.mark.parametrize(
    "text",
    [
        f"The `best' model <!-- {MARK} --> and the `worst' one",
        f"The `best' model %% {MARK} %% and the `worst' one",
        f"We don`t <!-- {MARK} --> and won`t",
        f"a ` b <!-- x ` {MARK} -->",
        f"a ` b %% x ` {MARK} %%",
        f"Table 2%%{MARK}, see table 3%%",
        f"Table 2%% {MARK}, see table 3%%",
        f"Up 50%% of runs %% {MARK} %%",
        f"x %% 2 is even %% {MARK} %%",
        f"x %% 2 is even\n\n%%\n{MARK}\n\n{MARK}\n%%",
        f"{{%- comment -%}}{MARK}{{%- endcomment -%}}",
        f"{{%comment%}}\n{MARK}\n{{%endcomment%}}",
        f"> ```\n> code\n\n%%{MARK}%%\n\n```\nmore\n```",
        f"- ```\n  code\n\n%%{MARK}%%\n\n```\nmore\n```",
        f"%%\n```\n%%\n\n<!-- {MARK} -->",
        f"%%\n```mermaid\n%% a diagram's own\n```\n{MARK}\n%%",
        f"!!! note\n\n    %% {MARK} %%",
        f"Term\n\n:   One.\n\n    <!-- {MARK} -->",
        f"<div>`a <!-- {MARK} --> b`</div>",
        f"$x %% {MARK}$ and {MARK} %%",
        f"$$\n%% {MARK}\nx\n$$",
        f"# Title $x % {MARK}$",
        f"![a <!-- {MARK} -->](a.png)",
        f"Text <!— {MARK} —>",
        f"```mermaid\ngraph TD\n  %% {MARK} (really)\n  A --> B %% {MARK}\n```",
        f"<div>\n\n    <!-- {MARK} -->\n\n</div>",
        f"<details>\n<summary>More</summary>\n\n    <!-- {MARK}\n\n    {MARK} -->\n    <b>Text</b>\n\n</details>",
        f"a %%%% {MARK} %%%% b",
        f"a %%%% b\n\n%% {MARK} %%",
        f"%%%%%%%%\n\n{MARK}\n\n%%%%%%%%",
        f"Text <!-- {MARK} ->",
        f"- <!-- {MARK}\n  {MARK}",
        f"- %% {MARK}",
        f"Text <!-- {MARK}\n{MARK}",
        f"Text %% to {MARK}",
        f"Text {{# {MARK} #}} and{{#{MARK}#}}",
        f"{{#\n{MARK} {{{{ x }}}}\n\n{MARK}\n#}}",
        f"Text{{>>{MARK}<<}}",
        f"{{/* {MARK} */}}",
        f"---\nsummary: Fast {{# {MARK} #}}\nabstract: Slow <!-- {MARK} ->\n---\n",
        f"{{% comment to do %}}{MARK}{{% endcomment %}}",
        f"{{::comment}}\n{MARK}\n{{:/}}",
        f"Text\n[//]: # ({MARK})",
        f"- Text\n  [//]: # ({MARK})",
        f"{{%- # {MARK} -%}}",
        f"{{{{< comment >}}}}{MARK}{{{{< /comment >}}}}",
        f"- Text\n  #+BEGIN_COMMENT\n  {MARK}\n  #+END_COMMENT",
        f"\\begin{{comment}}\n{MARK}\n\n{MARK}\n\\end{{comment}}",
        f"> [!Private]- {MARK}\n> {MARK}\n>\n> {MARK}\n{MARK}",
        f"<template>{MARK}</template>",
        f"[comment]: <> ({MARK} (really))",
    ],
)
@pytest.mark.parametrize("name", ["c.md", "README.md"])
@pytest.mark.parametrize("settings", ["", 'markdown = "python-markdown"\nextensions = ["extra", "admonition"]'])
def test_a_comment_leaves_no_trace(site_of, settings, name, text):
    assert has_trace(site_of({name: text, "notes.toml": settings})) == []


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("    a %% b\n\nKept\n\n    c %% d", "a %% b Kept c %% d"),
        ("<code>a %% b</code> Kept <code>c %% d</code>", "a %% b Kept c %% d"),
        ("`a %% b` Kept %% gone %%", "a %% b Kept"),
        ("Use `<!--` and `-->`, or `<p>a <!-- b --></p>`", "Use <!-- and -->, or <p>a <!-- b --></p>"),
        ("a <!— x —> b\n[//]: # (x)\nc {::comment}x{:/} d", "a b c d"),
        ("```\n[//]: # (x)\n<!— y —>\n```", "[//]: # (x) <!— y —>"),
        ("    <!-- x -->", "<!-- x -->"),
        ("<div>a</div>\n\n    <!-- x -->", "a <!-- x -->"),
        ("<div>\n\n    <!-- x -->\n\nKept\n\n</div>", "Kept"),
        ("a %%%% Kept\n\nToo %% gone %% b", "a Kept Too b"),
        ("a %%%% Kept %% gone %% b", "a Kept b"),
        ("```mermaid\n%%{init: {}}%%\n%% gone\nA[5 %% 2]\n```", "%%{init: {}}%% A[5 %% 2]"),
        ("> [!private]\n> gone\n\nKept, as is [!private]", "Kept, as is [!private]"),
        ("{{% comment %}} gone {{% /comment %}} Kept", "Kept"),
        ("foo <!--> foo -->", "foo foo -->"),
        ("foo <!---> foo -->", "foo foo -->"),
        ("Up 5%% here.\n\nUp 6%% there.", "Up 5%% here. Up 6%% there."),
        ("<details>\n```html\n<!-- x -->\n<b>\ntext\n```\n</details>", "<!-- x --> <b> text"),
        ("---\n\nNote: my point\n\n---", "Note: my point"),
        ("~~~yaml\nstatus: draft\n~~~", "status: draft"),
        ("    draft: true", "draft: true"),
        ("{# of kites} {#id} {/*.md} {>>} Kept {# gone #}", "{# of kites} {#id} {/*.md} {>>} Kept"),
        ("`{# a #}` `{/* b */}` `{>>c<<}`", "{# a #} {/* b */} {>>c<<}"),
    ],
)
def test_what_is_no_comment_is_kept(site_of, written, shown):
    site = site_of({"k.md": written.encode()})
    assert " ".join(site.prose("k.html").text().split()) == shown
    assert site.stderr == ""


def test_the_operator_in_formulas_is_no_comment(site_of):
    site = site_of({"k.md": "So $a %% b$ is\n\n## Kept\n\n$$\nx = c %% d \\\\\ny = e %% f\n$$"})
    assert [math.attributes["data-tex"].count("%%") for math in site.prose("k.html").css("math")] == [1, 2]
    assert (site.texts("k.html", ".prose h2"), site.stderr) == (["Kept"], "")


def test_a_count_in_a_formula_opens_no_comment(site_of):
    site = site_of({"k.md": "So $\\text{# of \\textbf{kites}}$ is\n\n## Kept\n\nToo {# gone #}"})
    assert (site.texts("k.html", ".prose h2"), site.stderr) == (["Kept"], "")


def test_an_unclosed_mark_takes_only_its_paragraph_and_no_operand_or_title(site_of):
    site = site_of({"k.md": "---\ntitle: On <!-- and %% marks\n---\nA <!-- b\n\nKept", "m.md": "So x %% 2 is even"})
    assert site.paper("k.md")["title"] == "On <!-- and %% marks"
    assert site.texts("k.html", ".prose p") + site.texts("m.html", ".prose p") == ["A", "Kept", "So x %% 2 is even"]
    assert "k.md:4: warning: this comment is never closed, so the rest of its paragraph is left out" in site.stderr


def test_other_markdown_is_copied_without_its_comments(site_of):
    code = "```{r}\nx %% y %% z\n```\n"
    site = site_of({"k.md": "# Kites\n\nSee [it](a.qmd)", "a.qmd": f"## A {{#sec-a}}\n\nB<!-- {MARK} -->\n\n{code}"})
    assert site.read("a.qmd") == f"## A {{#sec-a}}\n\nB\n\n{code}"


def test_a_comment_that_opens_inside_an_address_gets_a_warning(site_of):
    site = site_of({"k.md": f"# Kites\n\nSee https://a.example/?q=5%%20x, {MARK} and https://b.example/?q=a%%20y."})
    assert not has_trace(site)
    assert site.stderr.startswith("k.md:3: warning: '%%' opens a comment that hides all up to line 3")


def test_an_ambiguous_comment_is_hidden_with_a_warning(site_of):
    site = site_of({"k.md": f"# Kites\n\nx %% 2\n\n## {MARK}\n\ny %% 3"})
    assert has_trace(site) == []
    assert site.stderr.startswith("k.md:3: warning: '%%' opens a comment that hides all up to line 7")


def test_a_comment_keeps_the_blocks_around_it_apart(site_of):
    prose = site_of({"k.md": "- a\n- b\n\n<!-- -->\n\n- c\n\n<!-- x -->\n\n    code"}).prose("k.html")
    assert [node.tag for node in prose.iter()] == ["ul", "ul", "pre"]


def test_lines_keep_their_numbers_below_comments_and_formulas(site_of):
    text = "# Kites\n\nSee gone.md <!-- a\nb --> and\n$$\nx\n$$\n%%\nc\n%%\n<div>\nthen [it](gone.md)\n\n$$\\alpha\n\n## End"
    lines = [line.split(": ")[0] for line in site_of({"k.md": text}).stderr.splitlines()]
    assert lines == ["k.md:12", "k.md:14"]


BLOCKS = [
    "{} {} {}",
    "## {} {}",
    "{}\n{}\n---",
    "- {}\n- {} {}\n  - {}",
    "1. {}\n\n   {} {}",
    "> {} {}\n> {}",
    "> ```\n> {} {}",
    "- ```\n  {} {}",
    "```\n{} {}\n\n{}\n```",
    "~~~text\n{} {}\n~~~",
    "{}\n\n    {} {}",
    "{} `{} {}` {}",
    "{} ``{} ` {}`` {}",
    "{} `{}' {} `{}' {}",
    "{} ` {}",
    "**{} {}** _{}_ [{} {}](https://a.org)",
    "| {} | {} |\n|---|---|\n| {} {} | {} |",
    "<div>{} {}</div>\n{} {}",
    "<details><summary>{}</summary>\n\n{} {}\n</details>",
    "{} $x$ {} costs $5 {}",
    "$$\ny\n$$\n{} {}",
]
COMMENTS = ["<!-- {} -->", "<!--{}-->", "%% {} %%", "%%{}%%", "{{% comment %}}{}{{% endcomment %}}"]
INSIDE = [MARK, f"{MARK} *{MARK}", f"{MARK}\n{MARK}", f"${MARK}"]


def with_a_comment(chance, text):
    """Between two words, where it breaks up no other syntax."""
    at = chance.choice([gap.end() for gap in re.finditer(r"(?<=[a-z]) (?=[a-z])|\n\n|\Z", text)])
    comment = chance.choice(COMMENTS).format(chance.choice(INSIDE))
    return (
        text[:at]
        + (f"{comment} " if text[at - 1 : at] == " " else f"\n\n{comment}\n\n"[2 * (at < len(text)) :])
        + text[at:]
    )


def is_code_to_the_parser(text):
    """Asked of another parser than ours, and of the text as it was typed."""
    rendering = comrak.RenderOptions()
    rendering.unsafe_ = True
    return any(
        MARK in code.text()
        for code in LexborHTMLParser(comrak.render_markdown(text, render_options=rendering)).css("code")
    )


def check(folder, plain, commented, words):
    before = Collection(folder / "plain").write({name: text.encode() for name, text in plain.items()}).build()
    after = Collection(folder / "commented").write({name: text.encode() for name, text in commented.items()}).build()
    hidden = 0
    for name, text in commented.items():
        address = name.removesuffix(".md") + ".html"
        articles = [site.page(address).css_first("article") for site in (before, after)]
        for link in articles[0].css(".our-note"):
            link.decompose()  # Its words are the site's, and it depends on another note.
        assert set(words.findall(articles[0].text())) <= set(words.findall(articles[1].text())), text
        if is_code_to_the_parser(text):
            for code in articles[1].css("code, pre"):
                code.decompose(recursive=False)
            assert MARK not in articles[1].css_first(".prose").text(), text
        else:
            assert MARK not in after.page(address).css_first("article").html, text
            hidden += 1
    assert hidden > len(commented) / 2


@pytest.mark.parametrize("seed", ROUNDS)
def test_a_comment_anywhere_in_random_markdown(tmp_path, seed):
    chance = random.Random(seed)
    words = ("w" + "".join("bcdfghjklm"[int(digit)] for digit in f"{number:05}") for number in range(10**5))

    def block():
        form = chance.choice(BLOCKS)
        return form.format(*(next(words) for _ in range(form.count("{}"))))

    plain = {f"{number}.md": "# Kites\n\nText.\n\n" + "\n\n".join(block() for _ in range(5)) for number in range(200)}
    check(
        tmp_path, plain, {name: with_a_comment(chance, text) for name, text in plain.items()}, re.compile("w[b-m]{5}")
    )


@pytest.mark.parametrize("seed", ROUNDS)
def test_a_comment_anywhere_in_real_notes(tmp_path, seed):
    chance = random.Random(seed)
    files = sorted(
        file for name in ("driving", "llm", "medical-imaging", "systems") for file in shared(name).rglob("*.md")
    )
    texts = [file.read_text(encoding="utf-8-sig") for file in chance.sample(files, 60)]
    plain = {f"{number}.md": text for number, text in enumerate(texts) if not text.startswith("---")}
    commented = {name: with_a_comment(chance, text) for name, text in plain.items()}
    check(tmp_path, plain, commented, re.compile(r"\b[a-z]{4,}\b"))


def test_html_below_an_entry_stays_on_the_home_page(site_of):
    readme = '## Wind\n\n<div>\n<a href="a.md">Fast Kites</a>\n</div>\n<div>Kept</div>\n\n- [Slow Gliders](b.md)'
    site = site_of({"README.md": readme, "a.md": "# Fast Kites", "b.md": "# Slow Gliders"})
    assert "Kept" in site.page("index.html").css_first("main").text()


def test_text_below_entries_in_raw_html_stays_on_the_home_page(site_of):
    readme = "## Wind\n\n<details>\n\n- [Fast Kites](a.md)\n- [Slow Gliders](b.md)\n\nKept\n</details>"
    notes = {"a.md": "# Fast Kites", "b.md": "# Slow Gliders"}
    site = site_of({"README.md": readme, "notes.toml": 'markdown = "python-markdown"', **notes})
    assert "Kept" in site.page("index.html").css_first("main").text()


def test_text_between_banners_is_hidden_with_a_warning(site_of):
    site = site_of({"k.md": f"# Kites\n\n%%%%%%\n{MARK}\n%%%%%%\n\nKept"})
    assert (has_trace(site), site.texts("k.html", ".prose p")) == ([], ["Kept"])
    assert site.stderr.startswith("k.md:3: warning: '%%%%%%' opens a comment that hides all up to line 5")


@pytest.mark.parametrize("fence", ["  ```python\n  kept = 1\n  ```", "    ~~~\n    kept = 1\n    ~~~"])
@pytest.mark.parametrize("engine", ["github", "python-markdown"])
def test_a_fence_under_an_entry_stays_on_the_home_page(site_of, engine, fence):
    readme = f"## Wind\n\n- [Fast Kites](a.md)\n{fence}\n- [Slow Gliders](b.md)"
    notes = {"a.md": "# Fast Kites", "b.md": "# Slow Gliders"}
    site = site_of({"README.md": readme, "notes.toml": f'markdown = "{engine}"', **notes})
    (text,) = site.texts("index.html", "main")
    assert "kept = 1" in text
    assert text.count("Slow Gliders") == 1


@pytest.mark.parametrize("engine", ["github", "python-markdown"])
def test_hidden_html_leaves_no_trace_but_a_warning(site_of, engine):
    forms = [
        f"# Kites<span hidden> {MARK}</span>",
        f"One <span title='a>b' HIDDEN><span>x</span> {MARK}</span>two",
        f'<div style="color: red; display : none">\n\n<div>x</div>\n\n## {MARK}\n\n[x]({MARK}.txt) $x$\n\n</div>',
        f'<img src="{MARK}.png" style="visibility:hidden">',
        f"<span hidden>{MARK}, never closed",
    ]
    shown = '`<b hidden>three</b>` <i aria-hidden="true" title="hidden">four</i> <the hidden state>'
    files = {"k.md": "\n\n".join([*forms, shown]), f"{MARK}.txt": MARK, "notes.toml": f'markdown = "{engine}"'}
    site = site_of(files | {"g.md": f"---\ntitle: Gliders <i hidden>{MARK}</i>\n---\nText."})
    assert not has_trace(site)
    assert " ".join(site.prose("k.html").text().split()).startswith("One two <b hidden>three</b> four <the hidden")
    assert re.findall(r"k.md:(\d+): warning: HTML that is marked", site.stderr) == ["1", "3", "5", "15", "17"]


def test_macros_and_private_marks_count_in_hidden_html(site_of):
    hidden = '<div style="display:none">\n$$\\%scommand{\\w}{%s}$$\n</div>\n\n$\\w$\n\n'
    text = "# Kites\n\n" + hidden % ("new", "a") + hidden % ("renew", "b")
    site = site_of({"k.md": text, "p.md": f"# Plans\n\n{MARK} <span hidden>#private</span>"})
    assert (site.texts("k.html", ".prose math"), has_trace(site)) == (["a", "b"], [])
    assert "warning" not in site.stderr
