"""Small rules that every stage must agree on."""
