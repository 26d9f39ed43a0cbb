"""Turns a document into safe HTML whose links and figures are still unresolved."""
