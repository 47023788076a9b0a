"""Usage: send_packets.py pipe|socket SIZE FILE COMMAND...

Runs the command with the file on its standard input, in packets of SIZE bytes."""

import os
import socket
import subprocess
import sys

kind, size, path, *command = sys.argv[1:]
if kind == "pipe":
    reading, writing = os.pipe2(os.O_DIRECT | os.O_CLOEXEC)
else:
    reading, writing = (end.detach() for end in socket.socketpair(type=socket.SOCK_SEQPACKET))
child = subprocess.Popen(command, stdin=reading)
os.close(reading)
with open(path, "rb") as file:
    while packet := file.read(int(size)):
        os.write(writing, packet)
        os.write(writing, b"")  # on a socket, this is a packet that reads as the end does
os.close(writing)
sys.exit(child.wait())
