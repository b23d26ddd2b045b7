"""A file on a web server, of which only the parts that are read get downloaded."""

import io
import ssl
import urllib.request


class RemoteFile(io.RawIOBase):
    """Raises OSError if the server does not serve ranges of bytes."""

    def __init__(self, url, certificates=None):
        super().__init__()
        self.url = url
        self.context = ssl.create_default_context()
        if certificates:
            self.context.load_verify_locations(certificates)
        self.position = 0
        with self.request(0, 0) as response:
            self.size = int(response.headers["Content-Range"].rpartition("/")[2])

    def request(self, first, last):
        request = urllib.request.Request(self.url, headers={"Range": f"bytes={first}-{last}"})
        response = urllib.request.urlopen(request, timeout=30, context=self.context)
        if response.getcode() != 206:
            response.close()
            raise OSError("the server does not serve parts of a file")
        return response

    def readable(self):
        return True

    def seekable(self):
        return True

    def seek(self, offset, whence=io.SEEK_SET):
        start = {io.SEEK_SET: 0, io.SEEK_CUR: self.position, io.SEEK_END: self.size}[whence]
        if start + offset < 0:
            raise OSError("a position before the start of the file")
        self.position = start + offset
        return self.position

    def readinto(self, buffer):
        count = min(len(buffer), self.size - self.position)
        if count <= 0:
            return 0
        with self.request(self.position, self.position + count - 1) as response:
            data = response.read(count)
        buffer[: len(data)] = data
        self.position += len(data)
        return len(data)
