"""The slash commands, and what only chat can do: pick by number, and send a file."""
