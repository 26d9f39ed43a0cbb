"""What may be published. Whatever plainly says that it is private is, and in doubt a file stays out."""
