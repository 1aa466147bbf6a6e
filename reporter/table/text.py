"""A text file's content, as UTF-8."""

import chardet

from reporter.errors import InputError

WESTERN = "Windows-1252"
# With more candidates, a Western file whose only accent is a pound sign is taken for Russian or Chinese.
ENCODINGS = {
    "ascii": "UTF-8",
    "utf-8": "UTF-8",
    "utf-8-sig": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16",
    "utf-16-be": "UTF-16",
    "cp1252": WESTERN,
}
FIRST_BYTES = 10_000
NAME_THE_ENCODING = (
    "name its `encoding` under [table] in a study, such as cp1250 (Central European), cp1251 (Cyrillic), "
    "cp932 (Shift JIS), gb18030 (Chinese) or cp949 (Korean)"
)
SAVE_AS = "Save it as CSV, Parquet or .xlsx."
NOT_A_TABLE = f"The file is not a table. {SAVE_AS}"


def as_utf8(raw: bytes, stated: str | None) -> tuple[bytes, str]:
    """The content, and the name of the encoding that it had."""
    encoding = stated or detect_encoding(raw)
    try:
        text = raw.decode(encoding)
    except (UnicodeError, LookupError) as error:
        if stated:
            message = f"The file cannot be read as {stated} ({error}). Correct `encoding` in the study."
        else:
            message = f"The file is not a table in UTF-8, UTF-16 or {WESTERN}. If it is text, {NAME_THE_ENCODING}."
        raise InputError(message) from error
    return text.removeprefix("\ufeff").encode(), stated or ENCODINGS[encoding]


def detect_encoding(raw: bytes) -> str:
    examined = FIRST_BYTES if raw.isascii() else len(raw)  # a file's only accent can be in its last line
    found = chardet.detect(raw, include_encodings=ENCODINGS, max_bytes=examined, compat_names=False)
    return found["encoding"] or "utf-8"  # it has no answer for text with many control characters
