"""A file on a web server, of which only the parts that are read get downloaded."""

import http.client
import io
import ssl
import urllib.request
from typing import Any


class RemoteFile(io.RawIOBase):
    """Raises OSError if the server does not serve ranges of bytes."""

    def __init__(self, url: str, certificates: "str | None" = None) -> None:
        super().__init__()
        self.url = url
        self.context = ssl.create_default_context()
        if certificates:
            self.context.load_verify_locations(certificates)
        self.position = 0
        with self.request(0, 0) as response:
            self.size = int(response.headers["Content-Range"].rpartition("/")[2])

    def request(self, first: int, last: int) -> http.client.HTTPResponse:
        request = urllib.request.Request(self.url, headers={"Range": f"bytes={first}-{last}"})
        response: http.client.HTTPResponse = urllib.request.urlopen(
            request, timeout=30, context=self.context
        )
        if response.getcode() != 206:
            response.close()
            raise OSError("the server does not serve parts of a file")
        return response

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        start = {io.SEEK_SET: 0, io.SEEK_CUR: self.position, io.SEEK_END: self.size}[whence]
        if start + offset < 0:
            raise OSError("a position before the start of the file")
        self.position = start + offset
        return self.position

    def readinto(self, buffer: Any) -> int:
        count = min(len(buffer), self.size - self.position)
        if count <= 0:
            return 0
        with self.request(self.position, self.position + count - 1) as response:
            data = response.read(count)
        buffer[: len(data)] = data
        self.position += len(data)
        return len(data)
