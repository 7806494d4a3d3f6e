"""A real server process, and listeners who reach it over HTTP."""

import re
import secrets
import signal
import subprocess
import time

import httpx2
from support import EARSAY

BARE = {"volume": False, "headphones": False, "practice": 0, "checks": 0}
"""Settings that go from the consent form straight to the questions."""


class Server:
    def __init__(self, folder, *options, database=None, port=0):
        options = [*options, "--port", str(port), *(["--database", database] if database else [])]
        self.process = subprocess.Popen(
            [*EARSAY, "study", "serve", folder, *options],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.log = ""
        announced = self.process.stdout.readline() + self.process.stdout.readline()
        assert announced.startswith("Listeners: "), announced
        self.link, self.dashboard = re.findall(r"http\S+", announced)
        self.port = httpx2.URL(self.link).port

    def stop(self, how=signal.SIGINT):
        if self.process.poll() is None:
            self.process.send_signal(how)
            self.log = self.process.communicate(timeout=20)[0]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


class Person:
    def __init__(self, client):
        self.client = client
        self.headers = {"authorization": f"Bearer {secrets.token_hex(16)}"}

    def post(self, address, **content):
        return self.client.post(address, json=content, headers=self.headers)

    def join(self, worker="", query=""):
        page = self.client.get(f"/{query}", headers=self.headers).text
        consent = "".join(re.findall(r'name="consent" value="(\w+)"', page))
        return self.post(f"join{query}", worker=worker, native_language="Welsh", consent=consent)

    def finish(self, step, value=4):
        """Answer until a code is given. Return the last step, and the number of answers."""
        answers, end = 0, time.monotonic() + 90
        while step["view"] != "done":
            assert time.monotonic() < end, step
            if step["view"] == "trial":
                reply = self.post("answer", trial=step["trial"], value=value, seconds=2)
                answers += 1
            else:
                time.sleep(0.2)
                reply = self.post("step")
            step = reply.raise_for_status().json()
        return step, answers
