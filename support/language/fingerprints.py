"""Salted fingerprints of words. Their rule is part of the stored format."""

from collections.abc import Iterable

SALT_BYTES, BYTES = 16, 5


def of(token: str, salt: bytes) -> int:
    from hashlib import blake2s  # loads OpenSSL, which a search for a name has no use for

    digest = blake2s(token.encode("utf-8", "replace"), key=salt, digest_size=BYTES).digest()
    return int.from_bytes(digest, "big")


def of_all(tokens: Iterable[str], salt: bytes) -> set[int]:
    return {of(token, salt) for token in tokens}


def packed(fingerprints: Iterable[int]) -> bytes:
    """The set as bytes. It is sorted, so nothing is left of the order of the words."""
    return b"".join(it.to_bytes(BYTES, "big") for it in sorted(set(fingerprints)))


def unpacked(data: bytes) -> set[int]:
    return {int.from_bytes(data[at : at + BYTES], "big") for at in range(0, len(data), BYTES)}
