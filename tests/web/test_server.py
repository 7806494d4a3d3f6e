"""Real server processes."""

import resource
import signal
from concurrent.futures import ThreadPoolExecutor

import httpx2
from crowd import BARE, Person, Server

import earsay


def take_part(link, worker):
    with httpx2.Client(base_url=link, timeout=60) as client:
        person = Person(client)
        return person.finish(person.join(worker).json())


def test_twenty_people_who_arrive_together_all_finish(new_study, database):
    folder = new_study(400, 5, **BARE)
    with Server(folder, database=database) as first, Server(folder, database=database) as second:
        with ThreadPoolExecutor(20) as pool:
            links = [first.link, second.link] * 10
            endings = list(pool.map(take_part, links, [f"worker{n}" for n in range(20)]))
        assert len({step["code"] for step, _ in endings}) == 20
        assert all(step["code"].startswith("DONE") for step, _ in endings)
    with earsay.OpenStudy(folder, database) as study:
        assert study.status().counted == len(study.answers()) == 400
        assert study.status().round in (4, 5)


def test_a_killed_server_loses_nothing_and_logs_nobody(new_study):
    folder = new_study(20, **BARE)
    with Server(folder) as server, httpx2.Client(base_url=server.link) as client:
        trial = (person := Person(client)).join(query="?worker=ann42").json()["trial"]
        step = person.post("answer", trial=trial, value=2).json()
        server.stop(signal.SIGKILL)
        with Server(folder, port=server.port) as again:
            assert person.post("answer", trial=trial, value=5).json()["trial"] == step["trial"]
            person.finish(step)
            client.get(again.dashboard).raise_for_status()
    with earsay.OpenStudy(folder) as study:
        assert [answer.value for answer in study.answers()] == [2] + [4] * 19
    private = ["127.0.0.1", person.headers["authorization"][7:], again.dashboard.split("/")[-2]]
    stored = b"".join(path.read_bytes() for path in folder.iterdir() if path.is_file())
    assert not any(text.encode() in stored for text in private)
    assert not any(text in server.log + again.log for text in [*private, "ann42", "Traceback"])


def test_a_full_disk_refuses_answers_until_there_is_room(new_study):
    folder = new_study(**BARE)
    with Server(folder) as server, httpx2.Client(base_url=server.link) as client:
        trial = (person := Person(client)).join("ann").json()["trial"]
        for room, status, counted in ((0, 503, 0), (resource.RLIM_INFINITY, 200, 1)):
            limits = room, resource.RLIM_INFINITY
            resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limits)
            assert person.post("answer", trial=trial, value=3).status_code == status
            assert earsay.info(folder)["counted"] == counted


def test_a_preview_spends_nothing(new_study):
    folder = new_study(questions=3, **BARE)
    with Server(folder, "--preview") as server:
        assert take_part(server.link, "me")[1] == 3
    assert (earsay.info(folder)["counted"], earsay.info(folder)["listeners"]) == (0, None)
