"""A parser whose streams unpack within the limit. Pdfminer's own has none, and skips damaged data."""

import io
import zlib
from typing import Any

from pdfminer import pdftypes
from pdfminer.ascii85 import ascii85decode, asciihexdecode
from pdfminer.lzw import LZWDecoder
from pdfminer.pdfparser import PDFParser
from pdfminer.runlength import rldecode

from nspdsl.documents.plain import check_unpacked
from nspdsl.limits import MAX_DOCUMENT_BYTES

_LONGEST_RUN = 64


class LimitedParser(PDFParser):
    def __init__(self, data: bytes) -> None:
        super().__init__(io.BytesIO(data))
        self.unpacked = 0

    def push(self, *entries: Any) -> None:
        super().push(
            *(
                (position, _Stream(value, self) if type(value) is pdftypes.PDFStream else value)
                for position, value in entries
            )
        )


class _Stream(pdftypes.PDFStream):
    def __init__(self, stream: pdftypes.PDFStream, parser: LimitedParser) -> None:
        super().__init__(stream.attrs, stream.rawdata or b"", stream.decipher)
        self._parser = parser

    def get_data(self) -> bytes:
        # Counted at each use, since a drawing may be drawn any number of times.
        self._parser.unpacked += self._size() if self.data is None else len(self.data)
        check_unpacked(self._parser.unpacked)
        return super().get_data()

    def _size(self) -> int:
        data = self.rawdata or b""
        if self.decipher:
            data = self.decipher(self.objid or 0, self.genno or 0, data, self.attrs)
        for name, _ in self.get_filters():
            data = _unpack(name, data)
            check_unpacked(len(data))
        return len(data)


def _unpack(name: object, data: bytes) -> bytes:
    if name in pdftypes.LITERALS_FLATE_DECODE and data.strip():
        inflater = zlib.decompressobj()
        data = inflater.decompress(data, MAX_DOCUMENT_BYTES + 1)
        check_unpacked(len(data))
        if not inflater.eof:
            raise zlib.error("the stream is cut short")
    elif name in pdftypes.LITERALS_LZW_DECODE:
        unpacked = bytearray()
        for chunk in LZWDecoder(io.BytesIO(data)).run():
            unpacked += chunk
            check_unpacked(len(unpacked))
        return bytes(unpacked)
    elif name in pdftypes.LITERALS_RUNLENGTH_DECODE:
        check_unpacked(len(data) * _LONGEST_RUN)
        return rldecode(data)
    elif name in pdftypes.LITERALS_ASCII85_DECODE:
        return ascii85decode(data)
    elif name in pdftypes.LITERALS_ASCIIHEX_DECODE:
        return asciihexdecode(data)
    return data
