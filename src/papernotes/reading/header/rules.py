"""The table of the header's rules. Each line goes to the first rule that takes it, and the header ends if none does."""

from papernotes.reading.header import with_labels, without_labels
from papernotes.reading.header.lines import HeaderRule

HEADER_RULES = (
    HeaderRule("header", with_labels.labelled_heading),
    HeaderRule("header", with_labels.heading_over_fields),
    HeaderRule("header", with_labels.value_under_heading),
    HeaderRule("own citation", without_labels.citation_in_callout),
    HeaderRule("header", with_labels.fields_as_columns),
    HeaderRule("header", with_labels.labelled_line),
    HeaderRule("line of tags", without_labels.tags),
    HeaderRule("date alone", without_labels.date),
    HeaderRule("line of links", without_labels.links),
    HeaderRule("own citation", without_labels.own_citation),
    HeaderRule("byline", without_labels.byline),
)
