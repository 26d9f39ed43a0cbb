"""The commands that write: init, new, import, fetch, figure and deploy. Only `cli` imports this package."""
