"""The core's transforms, in the order in which they change a note's tree.

What one of them makes a link or a ref is no longer prose to the next.
"""

from papernotes.markdown.transforms import addresses, editor_marks, headings, polish, wikilinks
from papernotes.markdown.transforms.block_ids import block_ids
from papernotes.markdown.transforms.code import code_blocks
from papernotes.markdown.transforms.containers import containers
from papernotes.markdown.transforms.emoji import emoji
from papernotes.markdown.transforms.figures import captions, figures
from papernotes.markdown.transforms.formulas import formulas
from papernotes.markdown.transforms.links import links
from papernotes.markdown.transforms.numbering import numbering
from papernotes.markdown.tree import Transform
from papernotes.reading.references import numbered_references

BEFORE_PLUGINS: tuple[Transform, ...] = (containers, addresses.web_addresses)

AFTER_PLUGINS: tuple[Transform, ...] = (
    block_ids,
    formulas,
    code_blocks,
    editor_marks.highlights,
    editor_marks.fields,
    figures,
    addresses.mail_addresses,
    wikilinks.wikilinks,
    wikilinks.embeds,
    wikilinks.tags,
    wikilinks.terms,
    editor_marks.subscripts_and_superscripts,
    captions,
    # These finish what the others leave. The links that are made after `links` are not checked.
    links,
    headings.headings,
    emoji,  # GitHub makes an anchor of its name.
    numbering,
    headings.contents,
    numbered_references,
    polish.bullet_labels,
    polish.checkboxes,
    polish.task_states,
    polish.tables,
    polish.lede,
)
