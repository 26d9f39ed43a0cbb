"""Cuts a figure or a table out of a paper's PDF, and puts it in a note."""
