"""Sentences in both languages, and what the replies share to lay them out."""
