"""The lines at the top of a note that describe its paper, and move into its card."""
