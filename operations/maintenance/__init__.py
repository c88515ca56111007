"""Work that no command asks for: start-up, recovery, and following moved files."""
