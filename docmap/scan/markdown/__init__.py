"""Markdown, as CommonMark has it and as documentation sites extend it."""
