"""Sentences in both languages, help, and the layout of rows, maps and the journal."""
