"""The folder that a command was pointed at, and its settings."""
