"""Step 8: judge whether the first row is sure. It must have no rival, and be what was asked for."""
