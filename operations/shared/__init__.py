"""What several operations use: the cheat sheet, the trash, numbered lists and typed paths."""
