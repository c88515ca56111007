"""Erasing the fingerprints of what was said, once ``remember_words`` is off."""

from ...support import files
from ..compass import Compass
from ..shared import trash


def erase_if_off(compass: Compass) -> None:
    """Erase them from the trash, the database and its snapshot. A run cut short is run again."""
    store = compass.store
    if compass.settings.remember_words:
        return
    with trash.locked(compass):
        trash.erase_words(compass)
    if files.exists(store.file) and store.has_words():
        with store.writing() as writer:
            writer.said.erase_all()
        store.scrub()
        with store.writing() as writer:
            writer.said.drop_salts()
