"""Plain text to values: authors, venues, dates and citations; the table of fields; the resolver."""
