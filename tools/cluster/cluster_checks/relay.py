"""Lets rowpipe processes, one after another, share one Spark application, since each takes many seconds to start.

They are given a SPARK_HOME whose spark-submit is this file. It hands its two pipes to the Relay, which passes messages
between those and the one real driver. runtime/java/spark/Driver.java describes the messages.
"""

import contextlib
import json
import os
import queue
import shlex
import shutil
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import IO

type Message = list[bytes]


def receive(pipe: IO[bytes]) -> Message:
    """Empty at the pipe's end."""
    return [pipe.read(int.from_bytes(pipe.read(4))) for _ in range(int.from_bytes(pipe.read(4)))]


def send(pipe: int, message: Message) -> None:
    with contextlib.suppress(BrokenPipeError), open(pipe, "wb", closefd=False) as writer:
        writer.write(len(message).to_bytes(4) + b"".join(len(piece).to_bytes(4) + piece for piece in message))


class Relay:
    """`home` is for SPARK_HOME, and `stages` counts those that have run."""

    def __init__(self, folder: Path, spark_home: Path) -> None:
        self.folder, self.spark_home = folder, spark_home
        self.home = folder / "home"
        self.stages = 0
        self.driver: subprocess.Popen[bytes] | None = None
        self.client: int | None = None
        self.endings: queue.Queue[Message] = queue.Queue()
        (self.home / "bin").mkdir(parents=True)
        (self.home / "jars").symlink_to(spark_home / "jars")
        submit = shlex.join([sys.executable, "-IS", __file__, str(folder / "socket")])
        (self.home / "bin/spark-submit").write_text(f'#!/bin/bash\nexec {submit} "$@"\n')
        (self.home / "bin/spark-submit").chmod(0o755)

    def launch(self, arguments: list[str]) -> subprocess.Popen[bytes]:
        replies, theirs = os.pipe()
        with (self.folder / "log").open("wb") as log:
            driver = subprocess.Popen(
                [self.spark_home / "bin/spark-submit", *arguments[:-1], f"/dev/fd/{theirs}"],
                cwd=self.folder,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                pass_fds=[theirs],
            )
        os.close(theirs)
        threading.Thread(target=self.pass_replies, args=[replies], daemon=True).start()
        return driver

    def pass_replies(self, descriptor: int) -> None:
        with open(descriptor, "rb") as replies:
            while reply := receive(replies):
                if (client := self.client) is not None:
                    send(client, reply)
                elif reply[0] == b"ended":
                    self.endings.put(reply)

    def serve(self, arguments: list[str], requests: IO[bytes], replies: int) -> None:
        started = self.driver is not None
        self.driver = self.driver or self.launch(arguments)
        assert self.driver.stdin
        self.client = replies
        while request := receive(requests):
            done = started and request[0] == b"start"
            if request[0] == b"ship":
                # An executor may fetch the file after its owner has gone.
                kept = self.folder / Path(os.fsdecode(request[1])).name
                done = kept.exists()
                request[1] = os.fsencode(kept if done else shutil.copy(os.fsdecode(request[1]), kept))
            self.stages += request[0] == b"run"
            send(*((replies, [b"done"]) if done else (self.driver.stdin.fileno(), request)))
        self.client = None
        send(self.driver.stdin.fileno(), [b"end"])
        self.endings.get()

    def listen(self, listener: socket.socket) -> None:
        while True:
            with listener.accept()[0] as connection:
                arguments, (requests, replies), _, _ = socket.recv_fds(connection, 1 << 16, 2)
                with open(requests, "rb") as reader, open(replies, "wb"):
                    self.serve(json.loads(arguments), reader, replies)


@contextlib.contextmanager
def relay(folder: Path, spark_home: Path) -> Iterator[Relay]:
    shared = Relay(folder, spark_home)
    listener = socket.create_server(str(folder / "socket"), family=socket.AF_UNIX)
    threading.Thread(target=shared.listen, args=[listener], daemon=True).start()
    try:
        yield shared
    finally:
        if shared.driver:
            shared.driver.communicate()


def submit(address: str, *arguments: str) -> None:
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(address)
        socket.send_fds(connection, [json.dumps(arguments).encode()], [0, int(Path(arguments[-1]).name)])
        connection.recv(1)


if __name__ == "__main__":
    submit(*sys.argv[1:])
