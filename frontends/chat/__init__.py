"""The slash commands: reading a message, and the replies that only chat gives."""
