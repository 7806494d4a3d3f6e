"""Simulated crowds against a real server on loopback. Each part ends within a set time.

load: 500 listeners answer every 3 s.      kills: the same, while the server is killed 100 times.
together: 20 people at once or in turn.    large: commands on a study of 100,000 answers.
"""

import argparse
import asyncio
import re
import secrets
import socket
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import aiohttp
import numpy as np
from stopwatch import EARSAY, show

import earsay
from earsay.findings.measures import coverage
from earsay.space.envelope import BUILT_IN
from earsay.study.pool import question_of
from earsay.study.simulated import Ear

SPACE = earsay.load(BUILT_IN)
EAR = Ear(SPACE.examples)
LONGEST = 1500


class Crowd:
    def __init__(self, folder, people, questions, pace, seed=0):
        earsay.new_study(folder, SPACE, budget=people * questions, seed=seed)
        with earsay.OpenStudy(folder) as study, socket.create_server(("127.0.0.1", 0)) as free:
            steps = {"headphones": False, "volume": False, "practice": 0, "checks": 0}
            study.change_settings(listeners=steps | {"questions": questions})
            self.port = free.getsockname()[1]
        self.folder, self.people, self.pace, self.seed = folder, people, pace, seed
        self.acknowledged, self.round_trips, self.errors, self.waited = {}, [], 0, 0.0

    async def start_server(self):
        self.server = await asyncio.create_subprocess_exec(
            *(EARSAY, "study", "serve", self.folder, "--port", str(self.port)),
            stdout=asyncio.subprocess.PIPE,
        )
        await self.server.stdout.readline()

    async def kill_server(self):
        self.server.kill()
        await self.server.wait()

    async def person(self, number, delay=0):
        """Behave as the page does: load sounds ahead, and repeat a request until it is answered."""
        rng, loaded = np.random.default_rng([self.seed, number]), set()
        listener, headers = EAR.listener(rng), {"authorization": f"Bearer {secrets.token_hex(16)}"}
        await asyncio.sleep(delay)
        async with aiohttp.ClientSession(f"http://127.0.0.1:{self.port}/", headers=headers) as http:

            async def send(address, **content):
                method = http.post if address in ("join", "step", "answer") else http.get
                while True:
                    with suppress(aiohttp.ClientError):
                        async with method(address, json=content or None) as reply:
                            reply.raise_for_status()
                            return await (reply.json() if method == http.post else reply.read())
                    self.errors += 1
                    await asyncio.sleep(rng.uniform(0.5, 2))

            consent = re.search(rb'"consent" value="(\w+)"', await send(""))[1].decode()
            step = await send("join", worker=f"w{number}", native_language="x", consent=consent)
            while step["view"] in ("trial", "waiting"):
                if step["view"] == "waiting":
                    await asyncio.sleep(pause := self.pace * rng.uniform(1, 2) / 3)
                    step, self.waited = await send("step"), self.waited + pause
                    continue
                due, trial = time.perf_counter() + self.pace * rng.uniform(0.8, 1.2), step["trial"]
                for address in {*step["sounds"], *step["ahead"]} - loaded:
                    await send(address)
                    loaded.add(address)
                value = listener.answer(self.question(trial))
                await asyncio.sleep(due - time.perf_counter())
                start = time.perf_counter()
                step = await send("answer", trial=trial, value=value, seconds=self.pace)
                self.round_trips.append(time.perf_counter() - start)
                self.acknowledged[trial] = value
        return step.get("code", "")

    def question(self, trial):
        """A simulated listener can't hear, so it reads its question's point from the store."""
        sql = "SELECT q.* FROM trials JOIN questions q ON q.id = question WHERE trials.id = :id"
        with self.study.store.reading() as db:
            return question_of(db.one(sql, id=trial))

    async def run(self, *, kills=0, in_turn=False):
        await self.start_server()
        self.kills, rng = 0, np.random.default_rng(0)
        try:
            async with asyncio.timeout(LONGEST):
                with earsay.OpenStudy(self.folder) as self.study:
                    if in_turn:
                        return [await self.person(n) for n in range(self.people)]
                    delays = rng.uniform(0, self.pace, self.people)
                    people = asyncio.gather(
                        *map(self.person, range(self.people), delays, strict=True)
                    )
                    while self.kills < kills and not people.done():
                        await asyncio.sleep(rng.uniform(0, 1.5))
                        await self.kill_server()
                        await self.start_server()
                        self.kills += 1
                    return await people
        finally:
            await self.kill_server()

    def audit(self, codes):
        with earsay.OpenStudy(self.folder) as study, study.store.reading() as db:
            stored = db.all("SELECT trial, value FROM answers")
            lost = len(self.acknowledged.items() - set(map(tuple, stored)))
            print(
                f"  {sum(code.startswith('DONE') for code in codes)} of {self.people} finished; "
                f"{len(self.acknowledged)} answers acknowledged, {lost} lost, "
                f"{len(stored) - len(self.acknowledged) + lost} doubled; {len(study.answers())} "
                f"counted of a budget of {study.settings.budget}, in {db.state.round} rounds"
            )


def load(folder):
    crowd = Crowd(folder / "study", people=500, questions=20, pace=3)
    crowd.audit(asyncio.run(crowd.run()))
    middle, high, worst = 1000 * np.quantile(crowd.round_trips, [0.5, 0.99, 1])
    print(
        f"  {crowd.errors} errors; round trip {middle:.0f} ms median, {high:.0f} ms at the 99th "
        f"percentile, {worst:.0f} ms at worst; each waited {crowd.waited / 500:.1f} s in all"
    )


def kills(folder):
    crowd = Crowd(folder / "study", people=500, questions=70, pace=3)
    crowd.audit(asyncio.run(crowd.run(kills=100)))
    print(f"  {crowd.kills} kills")


def quality(generator):
    anywhere, scores = np.random.default_rng(0).normal(0, 2, (60_000, 2)), []
    for label in generator.labels:
        samples = generator.sample(1000, label)
        accepted = samples[EAR.accepts(samples, label)]
        region = anywhere[EAR.accepts(anywhere, label)][:2000]
        scores.append(2 / (1000 / len(accepted) + 1 / coverage(accepted, region)))
    return np.mean(scores)


def together(folder):
    for in_turn, pace in ((False, 3), (True, 0.1)):
        scores = []
        for seed in range(3):
            crowd = Crowd(folder / f"{in_turn}{seed}", 20, 20, pace, seed)
            crowd.audit(asyncio.run(crowd.run(in_turn=in_turn)))
            with earsay.OpenStudy(crowd.folder) as study:
                scores.append(quality(study.generator()))
        print(f"  {'in turn' if in_turn else 'together'}: score {np.mean(scores):.3f}")


def large(folder):
    earsay.new_study(study := folder / "study", SPACE, budget=100_000)
    show("  study simulate", EARSAY, "study", "simulate", study)
    show("  info", EARSAY, "info", study)
    show("  study status", EARSAY, "study", "status", study)
    show("  study export", EARSAY, "study", "export", study, "--out", folder / "answers.csv")
    show("  study backup", EARSAY, "study", "backup", study, "--out", folder / "backup")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (load, kills, together, large)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", choices=parts)
    for name in parser.parse_args().parts or parts:
        print(name, flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch))
