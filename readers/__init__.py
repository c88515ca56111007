"""Readers that find the paths in a command or a program without running it."""
