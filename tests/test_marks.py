"""Whatever plainly says that it is private is, in any usual spelling, and nothing else."""

import pytest
from support import run, snapshot

KEYS = [
    "status: private",
    "status: Unpublished",
    "type: private",
    "title: '[Draft] Kites'",
    "publish: not yet, after ICML 2019",
    "state: draft",
    "stage: draft",
    "status: embargoed",
    "internal: true",
    "brouillon: true",
    "keywords: [wind, private]",
    "headless: true",
    "build:\n  render: never",
    "visibility: private",
    "public: false",
    "dg-publish: false",
    "dg_publish: no",
    "hidden: true",
    "isDraft: true",
    "unlisted: true",
    "share: false",
    "password: kite",
    "tags: [wind, private]",
    "tags: wind, Draft",
    "tags: wind private",
    "tags:\n  - status/draft",
    "tags: '#private'",
    "状态: 草稿",
    "status: draft (do not share)",
    "status: Draft - needs work",
    "status: first draft",
    "status: not published",
    "published: no, not yet",
    "visibility: internal",
    "params:\n  draft: true",
    "tags: [#wind, #private]",
    "tags: [[wind]], [[private]]",
    "draft: true\ndraft: false",
    "published: true\nPublished: false",
]
TEXTS = [
    "# Kites\n\n**PRIVATE - DO NOT PUBLISH**\n",
    "Do not share.\n",
    "# Kites\n\n> [!warning] Private note, please do not distribute\n",
    "# Kites\n\n_This note is a draft._\n",
    "# Kites\n\n###### tags: `private` `wind`\n",
    "# Kites (private)",
    "# Kites (draft)",
    "# Kites - DRAFT",
    "# CONFIDENTIAL: Kites",
    "---\nsensitive: true\n---\n",
    "<!-- generated -->\n---\npublished: false\n---\n",
    "# Kites\n---\nlayout: post\npublished: false\n---\n",
    "## Kites\n\n---\ndraft: true # soon\n---\n",
    "# Kites\n\n---\ntags:\n  - wind\n  - private\n---\n",
    "title: Kites\ndraft: true # soon\n---\n",
    "layout: post\npublished: false\n---\n",
    '{\n  "title": "Kites",\n  "draft": true\n}\n',
    '{"title": "Kites", "draft": true,}\n',
    ';;;\n"title": "Kites",\n"published": false\n;;;\n',
    "# Kites\n\n+++\ndraft = true\n+++\n",
    "draft:: true\n",
    "<!-- private -->\n# Kites",
    "<!-- 草稿 -->\n# Kites",
    "# Kites\n\n%% Do not publish %%\n\n## Idea",
    "# Kites\nAnn Roe\n\n<!--DRAFT-->",
    "# [DRAFT] Kites",
    "# Kites [private]",
    "# 【草稿】风筝",
    "# Kites\n\nThis is a #draft for now.",
    "# Kites\n\n#draft needs work",
    "- public:: false\n- Text",
    "# Kites\n\n## Idea\n\nText [status:: private]",
    "# Kites\n\n## Idea\n\nText #private",
    "# Kites\n\n**Authors**: Ann Roe | **Status**: Draft",
    "# Kites\n\n| | |\n|-|-|\n| Status | private |",
    "# Kites\n\n## Metadata\n\n- Tags: wind, private",
    "# Kites\n\n♥ RL , draft",
    "# Kites\n\nAnn Roe · Status: draft",
    "# Kites\n\nYear: 2019; Status: `draft`, for now",
    "# Kites\n\n## A Study\n\n---\nlayout: post\ndraft: true\n---",
    "# Kites\n\n## Idea\n\n%% #wind #private %%",
    "%%\nstatus:: private\n%%\n# Kites",
    "# Kites\n\n## Idea\n\nText (#private)",
    "# Kites\n\n#wind #hidden",
    "---\n\nStatus: draft",
    "# Kites\n\n## Idea\n\nText\n\n## Status\n\nDraft",
    "# Kites\n\n### **Visibility:**\n- private",
    "# Kites\n\n| Year | Status | Venue |\n|-|-|-|\n| 2019 | Draft | ICML |",
]


@pytest.mark.parametrize("text", [*(f"---\n{key}\n---\n" for key in KEYS), *TEXTS])
def test_it_is_withheld_counted_and_explained(collection, text):
    site = collection.write({"k.md": f"{text}\n\nSecret words.", "g.md": "# Gliders"}).build()
    assert [paper["source"] for paper in site.papers] == ["g.md"]
    assert not site.has("k.html")
    assert "1 note left out" in site.stdout
    assert run("explain", collection.folder / "k.md", "-s", collection.folder).stdout.startswith(
        "k.md is not published: it says '"
    )


@pytest.mark.parametrize(
    "text",
    [
        "---\ndraft: false\nhidden: no\nhide: [toc]\npublished: true\nstatus: read\n---\n",
        "---\ntags: [private inference, draft model]\n---\n",
        "---\npublished: 2019-07-25\n---\n",
        "# Kites\n\nPublished: no",
        "# Kites\n\n## Idea\n\nStatus: draft",
        "# Kites\n\n`#private` and [up](#draft), `draft:: true`\n\n## Draft",
        "# Kites\n\nA draft: true or false, it is checked in parallel.",
        "---\ntags: private inference\ncategory: differentially private\n---\n",
        "# Kites\n\n## Status\n\nThe standard is widely used, unpublished, and hard to find.",
        "# Kites\n\n| Part | Status |\n|-|-|\n| Tail | draft |\n| Wing | draft |",
        "# Kites\n\n| Note | Status |\n|-|-|\n| [Tail](tail.md) | draft |",
        "# DRAFT: Drawing Tails\n\nDRAFT draws them. DRAFT is quick.",
        "# DRAFT: Drawing Tails\n\n本文提出DRAFT方法。DRAFT很快。",
        "---\ndraft: false\n---\n# Private: A Study",
        "# Draft-based Flight",
        "# Kites\n\nAn aside. <!-- private -->",
        "# Kites\n\n## Idea\n\n<!-- draft -->",
        "# Kites\n\nThis is a draft.",
        "---\nkeywords: chain of draft\nbuild:\n  render: always\n---\n",
        "# [DRaFT] Fine-Tuning on Rewards",
        "# Kites: An Introduction (2nd edition draft)",
        "---\ntype: unpublished\n---\n",
        "---\npublish: ICML 2019\n---\n",
        "---\npublish: NeurIPS\n---\n",
        "# Kites\n\nThe speed-up grows with the #draft tokens that are accepted.",
        "# Password: A Study",
        "---\npublished: FOCS\n---\n",
        "---\npublished: 2019/1/0\nstatus: read, draft of slides done\ndataset:\n  public: false\n---\n",
        "---\nurl:https://example.org\n---\n",
        "---\n\n# Kites\n\nhttps://example.org\n\n---",
        "---\n\nSummary: they fly.",
        "# Kites\n\n- layers: 2, hidden: 1\n- state: hidden",
        "# Kites\n\nThe #hidden units\n\n| #layers | #hidden |\n|-|-|\n| 1 | 2 |",
        "# Kites\n\n%% my #draft of this part %% <!-- draft: true -->",
        "# Kites\n\n## Code\n\n```\n---\ndraft: true\n---\n```",
    ],
)
def test_these_are_published(site_of, text):
    assert site_of({"k.md": f"{text}\n\nWords."}).has("k.html")


def test_a_readme_that_says_draft_is_not_withheld_unseen(collection):
    collection.write({"README.md": "# Wind\n\nStatus: draft\n\n- [Kites](k.md)", "k.md": "# Kites"})
    result = run("check", collection.folder)
    assert result.exit_code == 0
    assert "README.md:3" in result.output
    assert "says 'Status: draft'" in result.output


def test_a_draft_that_opts_in_keeps_the_other_notes_private(site_of):
    site = site_of({"k.md": "---\npublish: true\ndraft: true\n---\n", "diary.md": "# Today"})
    assert not site.has("diary.html")


@pytest.mark.parametrize(
    "path",
    [
        "private.md",
        "Private (old)/k.md",
        "work drafts/k.md",
        "secret/k.md",
        "not-public/k.md",
        "[draft] k.md",
        "k-PRIVATE.md",
    ],
)
def test_a_name_can_say_private_with_more_words(site_of, path):
    site = site_of({path: "# Kites\n\nQuick.", "secret-sharing/s.md": "# Shares\n\nDraft\n\nGood."})
    assert [paper["title"] for paper in site.papers] == ["Shares"] and "1 note left out" in site.stdout


def test_a_name_can_say_draft(site_of):
    site = site_of({"a.draft.md": "# Kites", "b.Private.md": "# Wind", "v1.2.md": "# Sails"})
    assert [paper["source"] for paper in site.papers] == ["v1.2.md"]
    assert "2 notes left out" in site.stdout


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("k.md", "# DRAFT: Kites\n\nA first draft."),
        ("k.md", "---\ntitle: 'Draft - Kites'\n---\n"),
        ("k.md", "# Private: Kites\n\n**Private**: ask Ann."),
        ("draft.md", "# Kites"),
        ("kites_draft.md", "# Kites\n\nA first draft."),
        ("Kites draft v2.md", "No title."),
        ("2024-03-01-draft-kites.md", "# Kites"),
        ("kites-private.md", "# Kites: my private notes"),
        ("rebuttal_draft.md", "# Rebuttal draft"),
        ("kites-draft/index.md", "# Kites"),
        ("kites-draft.en.md", "# Kites"),
        ("风筝草稿.md", "# 风筝"),
        ("k.md", "# 草稿：风筝"),
        ("k.md", "# DRAFT Kites\n\nStill a DRAFT."),
        ("k.md", "# Kites: DRAFT"),
        ("k.md", "# Draft v2: Kites"),
    ],
)
def test_what_may_be_a_draft_is_withheld_until_it_says_otherwise(collection, name, text):
    site = collection.write({name: f"{text}\n\nzanzibar", "g.md": "# Gliders"}).build()
    assert not any(b"zanzibar" in content for content in snapshot(site.folder).values())
    assert "1 note left out" in site.stdout
    assert f"{name}:1: warning: is left out: it seems to be a draft" in site.stderr
    denied = "---\ndraft: false\n" + (text.removeprefix("---\n") if text.startswith("---") else f"---\n{text}")
    assert "left out" not in collection.write({name: denied}).build("--strict").stdout


def test_a_hint_is_no_problem_where_the_note_is_left_out_anyway(site_of):
    site = site_of({"k.md": "---\npublish: true\n---\n# Kites", "g_draft.md": "# Gliders"}, "--strict")
    assert not site.has("g_draft.html")


def test_a_stamp_is_quoted_as_it_was_typed(collection):
    collection.write({"k.md": "<!-- private -->\n# Kites", "g.md": "# Gliders\n\n**Do not share.**"})
    listed = run("check", collection.folder).output
    assert "it says '<!-- private -->'" in listed and "it says 'Do not share.'" in listed


def test_a_paper_may_have_draft_in_its_name(site_of):
    files = {
        "chain_of_draft.md": "# Chain of Draft",
        "Draft and Verify.md": "It drafts with its own layers.",
        "private_flight.md": "# Kites",
        "nfl-draft.md": "# Picks\n\nTeams draft players. A draft has rounds, and each draft a winner.",
        "roe2024draft.md": "# Guessing Ahead",
        "roe:draft:2024.md": "# Looking Back",
        "draft-ietf-quic-transport.md": "# QUIC",
        "k.md": "# DRaFT: Tuning on Rewards",
        "草稿模型.md": "# 推测解码",
        "draft.md": "# DRAFT\n\nDRAFT reads tools' manuals, and DRAFT mends them.",
        "redraft.md": "# Sails",
        "drafting-tails.md": "# Tails",
    }
    assert len(site_of(files).papers) == len(files)


def test_a_file_that_is_named_as_private_is_not_copied(site_of):
    names = ["review.private.pdf", "slides (confidential).pdf", "private-kites.pdf", "private.png"]
    site = site_of({"k.md": " ".join(f"[it](<{name}>)" for name in names), **dict.fromkeys(names, "bytes")})
    assert [site.has(name) for name in names] == [False, False, True, True]


def test_a_venue_under_publish_opts_nothing_in_and_a_slip_still_withholds(site_of):
    files = {"a.md": "---\npublish: ICML 2019\n---\n", "b.md": "---\npublish: flase\n---\n", "c.md": "# Kites"}
    site = site_of(files, status=1)
    assert [site.has(f"{name}.html") for name in "abc"] == [True, False, True]


@pytest.mark.parametrize("ending", ["qmd", "Rmd", "mdown", "mdx"])
def test_other_markdown_that_says_draft_is_not_copied(site_of, ending):
    fronts = {"a": "draft: true", "b": "status: private", "c": "draft: ture"}
    files = {f"{name}.{ending}": f"---\n{front}\n---\nzanzibar" for name, front in fronts.items()}
    files["open.Rmd"] = '---\ntitle: "Open"\ndate: "`r Sys.Date()`"\n---\nWords.'
    site = site_of({"k.md": "# Kites\n\nSee " + " ".join(f"[it]({name})" for name in files), **files})
    assert not any(b"zanzibar" in content for content in snapshot(site.folder).values())
    assert site.read("open.Rmd") == files["open.Rmd"]


def test_opting_in_below_a_table_of_the_settings_is_refused(site_of):
    site = site_of({"k.md": "# Kites", "notes.toml": "[macros]\nR = 'R'\npublish = 'marked'"}, status=1)
    assert site.stderr.startswith("notes.toml:3: error: 'publish' is inside a table")
