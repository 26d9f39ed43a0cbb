"""The only package that knows Markdown's syntax."""
