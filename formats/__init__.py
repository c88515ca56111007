"""The files that people see: export lines, the cheat sheet, bans and text files."""
