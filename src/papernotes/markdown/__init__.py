"""The only package that knows Markdown's syntax.

    text -> leniency -> comments -> formulas -> Document: lines of phrases, for the rules in `reading`
                                                   '-> rendering: HTML

Each step edits a `Source`, which keeps the file's line numbers and asks the parser what is code.
"""
