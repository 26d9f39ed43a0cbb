"""Where facts come from: arXiv, DOI registries, Semantic Scholar and GitHub issues."""
