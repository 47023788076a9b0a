"""Usage: send_packets.py pipe|socket|datagram SIZE FILE COMMAND...

Runs the command with the file on its standard input, in packets of SIZE bytes."""

import os
import socket
import subprocess
import sys

kind, size, path, *command = sys.argv[1:]
if kind == "pipe":
    reading, writing = os.pipe2(os.O_DIRECT | os.O_CLOEXEC)
else:
    pair = socket.socketpair(type=socket.SOCK_SEQPACKET if kind == "socket" else socket.SOCK_DGRAM)
    reading, writing = (end.detach() for end in pair)
child = subprocess.Popen(command, stdin=reading)
os.close(reading)
with open(path, "rb") as file:
    while packet := file.read(int(size)):
        os.write(writing, packet)
        if kind == "socket":
            os.write(writing, b"")  # reading an empty packet returns 0, as the end does
if kind == "datagram":
    os.write(writing, b"")  # datagrams have no other way to mark the end
os.close(writing)
sys.exit(child.wait())
