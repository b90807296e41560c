"""How rows are spelled in a pipe. rowpipe describes each side in two variables; elsewhere Hive's defaults hold."""

from __future__ import annotations

import os

from ._schema import Type, parse_schema

_DEEPER_SEPARATORS = "\x04\x05\x06\x07\x08\x0b\x0e\x0f\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1c\x1d\x1e\x1f"
_LETTERS = {"\n": "n", "\r": "r", "\t": "t"}


def to_text(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def to_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def engine_schema(side: str) -> Type | None:
    text = os.environ.get(f"ROWPIPE_{side}_SCHEMA")
    return parse_schema(text) if text else None


class Format:
    """The format of the side "INPUT" or "OUTPUT"."""

    def __init__(self, side: str) -> None:
        escapes = os.environ.get("hive_transform_escape_input", "").lower() == "true"  # noqa: SIM112
        hive = f"separators=090203 null=5c4e escaping={'transform' if escapes else 'none'}"
        hive += " json" if side == "INPUT" else " base64"
        words = os.environ.get(f"ROWPIPE_{side}_FORMAT", hive).split()
        settings = dict(word.partition("=")[::2] for word in words)
        if "binary" in settings:
            raise ValueError("the rowpipe module reads and writes lines of text, not typed or raw bytes")

        def spelled(name: str) -> str:
            return to_text(bytes.fromhex(settings[name]))

        # By level: fields, items, keys, and deeper ones.
        self.separators = [to_text(bytes([byte])) for byte in bytes.fromhex(settings["separators"])]
        self.separators += _DEEPER_SEPARATORS
        if "fields" in settings:
            self.separators[0] = spelled("fields")
            if len(settings["fields"]) != 2:
                raise ValueError(f"the rowpipe module needs a field separator of one byte, not {self.separators[0]!r}")
        self.separator = self.separators[0]
        self.null = spelled("null") if "null" in settings else None
        # "serde" escapes each value between separators. "transform" escapes whole fields, with the NULL marker, and
        # "lossless" without it.
        self.escaping = settings["escaping"]
        self.escape = spelled("escape") if self.escaping == "serde" else "\\"
        self.json = "json" in settings
        self.base64 = "base64" in settings

        letters = "\n\r" if self.escaping == "serde" else "\n\r\t"
        bare = [self.escape, *(self.separators[:8] if self.escaping == "serde" else [])]
        self._escapes = {ord(letter): self.escape + letter for letter in bare}
        self._escapes.update({ord(letter): self.escape + _LETTERS[letter] for letter in letters})
        self._unescapes = {_LETTERS[letter]: letter for letter in letters}
        marks = to_bytes(self.separator + "\n\r" + ("" if self.escaping == "none" else self.escape))
        self._unmarked = bytes(byte for byte in range(256) if byte not in marks)
        # A separator past ASCII can be part of a character's bytes.
        self._splits_as_text = self.separator.isascii()

    def plain_lines(self, data: bytes, width: int) -> int:
        """The number of lines if each has `width` fields, with no escape and no CR, and otherwise 0."""
        marks = data.translate(None, self._unmarked)
        lines = len(marks) // max(width, 1)
        regular = marks == (to_bytes(self.separator) * (width - 1) + b"\n") * lines
        return lines if regular and self._splits_as_text else 0

    def escaped(self, text: str) -> str:
        return text.translate(self._escapes)

    def unescaped(self, text: str) -> str:
        start, *pieces = text.split(self.escape)
        result = [start]
        following = iter(pieces)
        for piece in following:
            if not piece:
                result += (self.escape, next(following, ""))
            elif piece[0] in self._unescapes:
                result += (self._unescapes[piece[0]], piece[1:])
            else:
                result += ("" if self.escaping == "serde" else self.escape, piece)
        return "".join(result)

    def split(self, text: str, level: int) -> list[str]:
        """Cuts at the level's separators, except for escaped ones."""
        separator = self.separators[level]
        pieces = text.split(separator)
        if self.escaping != "serde" or self.escape not in text:
            return pieces
        joined = pieces[:1]
        for piece in pieces[1:]:
            if (len(joined[-1]) - len(joined[-1].rstrip(self.escape))) % 2:
                joined[-1] += separator + piece
            else:
                joined.append(piece)
        return joined
