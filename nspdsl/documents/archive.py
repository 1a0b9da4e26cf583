"""The zip archive around a Word or Excel file."""

import io
import zipfile

from nspdsl.documents.plain import check_unpacked
from nspdsl.errors import InputError


def unpack(data: bytes) -> dict[str, bytes]:
    """Each part by its name. Refuses an archive past the limit, and XML that could declare entities."""
    parts = {}
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_unpacked(sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            if member.flag_bits & 1:
                raise InputError("it is encrypted; save a copy without the password")
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile("Office writes no such compression")
            with archive.open(member) as stream:
                # Without a size, zipfile inflates all there is before it notices a false header.
                parts[member.filename] = stream.read(member.file_size + 1)
    if any(b"<!DOCTYPE" in part for name, part in parts.items() if name.endswith((".xml", ".rels"))):
        raise InputError("its XML declares entities, which Word and Excel never write")
    return parts


def pack(parts: dict[str, bytes]) -> io.BytesIO:
    """The checked parts as an archive again, for a library to open."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return stream
