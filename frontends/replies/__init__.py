"""The replies that several front ends share, a file for each command.

In each, ``run`` takes a command's arguments. The page and the tool call the typed functions.
"""
