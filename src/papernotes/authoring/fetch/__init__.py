"""`notes fetch`: a record in `records.bib` for each paper that lacks one."""
