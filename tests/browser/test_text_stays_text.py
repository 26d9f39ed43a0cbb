"""Hostile text in every place that a user can write runs nothing and breaks nothing."""

import json
from urllib.parse import quote
from xml.etree import ElementTree

import pybtex.database
from playwright.sync_api import expect
from support import hosted

RUN = "alert(1)"
HOSTILE = f"""kite </script></title><script>{RUN}</script>"'><img src=x onerror={RUN}> {{{{7*7}}}} ]]> }} \\ $<svg onload={RUN}>$"""
SVG = f"""<svg xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink" width="90" height="90" onload="{RUN}">
<script>{RUN}</script><a x:href="java&#9;script:{RUN}"><set attributeName="href" to="javascript:{RUN}"/><rect width="90" height="90"/></a>
<foreignObject><iframe xmlns="http://www.w3.org/1999/xhtml" srcdoc="&lt;script&gt;{RUN}&lt;/script&gt;"/></foreignObject></svg>"""
BODY = f"""
## {HOSTILE}

{HOSTILE} [other](other.md "{RUN}<b>")

[a](javascript:{RUN}) [b](<java&#9;script:{RUN}>) <a href=" JaVaScRiPt:{RUN}">c</a> [d](data:text/html,<script>{RUN}</script>) [e](page.html) [w](page.wsdl)
![f" onerror="{RUN}](figure.svg "<script>{RUN}</script>") ![[g" onerror="{RUN}.png]] [[<img src=x onerror={RUN}>]]
<iframe src="javascript:{RUN}"></iframe><details open ontoggle="{RUN}"></details><form action="javascript:{RUN}"><button>h</button></form>
<svg><a href="javascript:{RUN}"><text>i</text></a></svg><math><mtext><table><mglyph><style><img src=x onerror={RUN}></style></math>
<p class="previews" id="Notes" style="position:fixed;background:url(https://a.org/x)" title="<img src=x onerror={RUN}>">j</p>

$\\href{{javascript:{RUN}}}{{k}}$ $\\text{{<img src=x onerror={RUN}>}}$ $\\operatorname{{<script>{RUN}</script>}}$

```"><script>{RUN}</script>
code
```

```mermaid
%%{{init: {{"securityLevel": "loose", "flowchart": {{"htmlLabels": true}}}}}}%%
graph LR
  A["<img src=x onerror={RUN}>"] --> B
  click B "javascript:{RUN}"
```
"""


def test_nothing_runs_and_every_file_parses(site_of, tab):
    front = "".join(
        f"{key}: {json.dumps(HOSTILE)}\n" for key in ("title", "category", "venue", "summary", "id", "lang", "layout")
    )
    front += f"tags: [{json.dumps(HOSTILE)}]\nauthor: ['<img src=x onerror=alert`1`>', '}} and {{']\ndate: 2020-01-01\nlink: 'https://a.org/\"><script>{RUN}</script>'\n"
    name = f"\"><img src=x onerror={RUN}>'.md"
    site = site_of(
        {
            name: f"---\n{front}---\n{BODY}",
            "other.md": f"# {HOSTILE}\n\nCode: [x](javascript:{RUN})\n\n{HOSTILE} [back](<{quote(name)}>)\n\n## {HOSTILE}\n\nText",
            "README.md": f"# {HOSTILE}\n## {HOSTILE}\n- [{HOSTILE}](javascript:{RUN}) [[code](javascript:{RUN})] [[arXiv](https://arxiv.org/abs/1901.00010)] — {HOSTILE}",
            "figure.svg": SVG,
            "page.wsdl": f'<script xmlns="http://www.w3.org/1999/xhtml">{RUN}</script>',
            "page.html": f"<script>{RUN}</script>",
        },
        "--base-url",
        "https://a.org/",
    )
    assert site.paper(name)["title"] == HOSTILE
    assert len(pybtex.database.parse_string(site.read("papers.bib"), "bibtex").entries) == len(site.papers)
    in_the_feed = [each.text for each in ElementTree.fromstring(site.read("feed.xml")).findall(".//{*}title")]
    assert HOSTILE.replace("$<svg onload=alert(1)>$", "<svgonload=alert(1)>") in in_the_feed
    assert ElementTree.fromstring(site.read("sitemap.xml")).findall(".//{*}loc")

    assert site.has("page.wsdl.txt")

    ran = []
    tab.on("dialog", lambda dialog: (ran.append(tab.url), dialog.dismiss()))
    keys = ",".join(paper["key"] for paper in site.papers)
    pages = [
        quote(file.relative_to(site.folder).as_posix())
        for file in site.folder.rglob("*.html*")
        if file.name != "404.html"
    ]
    pages += [
        f"search.html?q={quote(HOSTILE)}",
        "search.html?q=kite",
        f"papers.html?q={quote(HOSTILE)}&sort=constructor",
        f"compare.html?p={keys},{quote(HOSTILE)}",
    ]
    with hosted(site.folder) as address:
        for page in pages:
            tab.goto(address + page, wait_until="networkidle")
            assert (
                tab.evaluate(
                    "[...document.querySelectorAll('*')].filter((node) => [...node.attributes].some((each) => /^on/.test(each.name) || (/href|src|action/.test(each.name) && /^\\s*javascript:/i.test(each.value)))).map((node) => node.outerHTML)"
                )
                == []
            ), page
        tab.goto(address + "other.html")
        tab.get_by_role("link", name="back", exact=True).hover()
        expect(tab.get_by_role("tooltip")).to_contain_text("<script>")
        tab.goto(address + site.paper(name)["url"])
        expect(tab.locator("pre.drawn svg")).to_be_visible()
        tab.goto(address + "figure.svg")
        tab.click("rect")
    assert ran == []
