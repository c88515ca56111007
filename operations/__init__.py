"""One module per use case. Chat, script, page and tool all go through these."""
