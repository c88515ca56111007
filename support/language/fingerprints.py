"""Salted fingerprints of words. Their rule is part of the stored format."""

from collections.abc import Iterable

SALT_BYTES, BYTES = 16, 5


def of(token: str, salt: bytes) -> bytes:
    from hashlib import blake2s  # loads OpenSSL, which a search for a name has no use for

    return blake2s(token.encode("utf-8", "replace"), key=salt, digest_size=BYTES).digest()


def of_all(tokens: Iterable[str], salt: bytes) -> set[bytes]:
    return {of(token, salt) for token in tokens}


def packed(fingerprints: Iterable[bytes]) -> bytes:
    """The set as bytes. It is sorted, so nothing is left of the order of the words."""
    return b"".join(sorted(set(fingerprints)))


def unpacked(data: bytes) -> set[bytes]:
    return {data[at : at + BYTES] for at in range(0, len(data), BYTES)}
