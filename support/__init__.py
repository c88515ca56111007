"""Parts of the extractor and the store. Nothing here imports from the layers above."""
