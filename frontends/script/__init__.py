"""The skill's script, which runs without AstrBot."""
