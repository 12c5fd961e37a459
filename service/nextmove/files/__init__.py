"""Users' files: from bytes to rows, and from rows to decisions or games."""
