"""Finding a file by what was said when it was made or sent."""
