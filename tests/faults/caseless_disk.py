"""Just enough of a FUSE server to hold Docs/Report.md on a disk that ignores case."""

import errno
import os
import struct
import sys


def serve(device):
    children = {1: b"Docs", 2: b"Report.md"}  # node n holds node n + 1

    def attributes(node):
        mode = 0o40755 if node in children else 0o100644
        return struct.pack("6Q10I", node, 0, 0, 1, 1, 1, 0, 0, 0, mode, 1, 0, 0, 0, 4_096, 0)

    while request := os.read(device, 1 << 20):
        _, operation, unique, node = struct.unpack_from("IIQQ", request)
        body, answer, error = request[40:], b"", 0
        if operation == 26:  # INIT
            answer = struct.pack("4I2HI", 7, 22, 0, 0, 0, 0, 4_096)
        elif operation == 1 and body[:-1].lower() == children[node].lower():  # LOOKUP
            answer = struct.pack("4Q2I", node + 1, 0, 0, 0, 0, 0) + attributes(node + 1)
        elif operation == 3:  # GETATTR
            answer = bytes(16) + attributes(node)
        elif operation == 27:  # OPENDIR
            answer = bytes(16)
        elif operation == 28 and not struct.unpack_from("QQ", body)[1]:  # READDIR, from the start
            name = children[node]
            answer = struct.pack("QQII", node + 1, 1, len(name), 0) + name.ljust(16, b"\0")
            answer = answer[: 24 + (len(name) + 7) // 8 * 8]
        elif operation in (2, 42):  # FORGET takes no answer
            continue
        elif operation not in (28, 29):
            error = errno.ENOENT if operation == 1 else errno.ENOSYS
        os.write(device, struct.pack("IiQ", 16 + len(answer), -error, unique) + answer)


if __name__ == "__main__":
    serve(int(sys.argv[1]))
