"""The routes, without a browser."""

import pytest
from crowd import BARE, Person
from fastapi.testclient import TestClient

import earsay
from earsay.web.listening import REQUESTS_EACH
from earsay.web.server import make_app

SECRET = "s" * 20


@pytest.fixture
def serve(new_study):
    studies = []

    def make(wording=None, **listeners):
        studies.append(study := earsay.OpenStudy(new_study(**BARE | listeners)))
        study.change_settings(wording=wording or {})
        study.prepare()
        return study, TestClient(make_app(study, SECRET))

    yield make
    for study in studies:
        study.close()


@pytest.mark.parametrize(
    ("header", "language"),
    [("ja-JP,en;q=0.8", "ja"), ("fr, en;q=0.5, ja;q=0.4", "en"), ("ja;q=0", "en"), ("", "en")],
)
def test_the_page_is_in_the_browsers_language(serve, header, language):
    page = serve()[1].get("/", headers={"accept-language": header})
    assert f'<html lang="{language}">' in page.text


def test_the_researchers_wording_is_shown_as_text_and_stored_with_the_consent(serve):
    prompts = {"iy": "ee, as in heed", "eh": "e, as in head"}
    wording = {"consent": "<script>{{ 7*7 }}", "rate_naturalness": "Human?", "prompts": prompts}
    study, client = serve({"en": wording})
    assert "&lt;script&gt;{{ 7*7 }}" in client.get("/").text
    prompt = Person(client).join("ann").json()["prompt"]
    assert prompt == "Human?" or ", as in he" in prompt
    with study.store.reading() as db:
        assert db.one("SELECT consent FROM listeners").consent.startswith(wording["consent"])


def test_nobody_joins_without_consent(serve):
    reply = Person(serve()[1]).post("join", worker="ann", native_language="Welsh")
    assert reply.status_code == 422


@pytest.mark.parametrize(
    ("query", "action", "fields"),
    [
        ("?PROLIFIC_PID=5a&SESSION_ID=9", "https://app.prolific.com/submissions/complete", {"cc"}),
        (
            "?workerId=A1&assignmentId=3X&turkSubmitTo=https://elsewhere.example",
            "https://www.mturk.com/mturk/externalSubmit",
            {"assignmentId", "code"},
        ),
    ],
)
def test_a_worker_is_led_back_to_their_site(serve, query, action, fields):
    person = Person(serve(questions=2)[1])
    done, _ = person.finish(person.join(query=query).json())
    assert (done["back"]["action"], set(done["back"]["fields"])) == (action, fields)
    assert done["code"] in done["back"]["fields"].values()


def test_a_turk_preview_cant_take_part(serve):
    reply = Person(serve()[1]).join("ann", "?assignmentId=ASSIGNMENT_ID_NOT_AVAILABLE")
    assert reply.status_code == 422


def test_a_token_opens_only_its_own_sounds(serve):
    client = serve()[1]
    ann, ben = Person(client), Person(client)
    (sound,), _ = ann.join("ann").json()["sounds"], ben.join("ben")
    assert client.get(sound, headers=ann.headers).content.startswith(b"RIFF")
    assert client.get(sound, headers=ben.headers).status_code == 404
    assert client.get(sound).status_code == 401
    assert client.get(f"/dashboard/{ann.headers['authorization'][7:]}/").status_code == 404


def test_a_check_looks_like_any_other_question(serve):
    person = Person(serve(checks=6, questions=6)[1])
    step, looks = person.join("ann").json(), set()
    while step["view"] == "trial":
        sound = person.client.get(step["sounds"][0], headers=person.headers)
        looks.add((*step, step["practice"], len(step["sounds"][0]), *sound.headers.items()))
        step = person.post("answer", trial=step["trial"], value=1).json()
    assert len(looks) == 1


@pytest.mark.parametrize("value", [0, 6, "3", 2.5, None])
def test_an_answer_off_the_scale_is_not_stored(serve, value):
    study, client = serve()
    trial = (person := Person(client)).join("ann").json()["trial"]
    assert person.post("answer", trial=trial, value=value).status_code == 422
    assert study.answers() == []


def test_requests_are_limited_in_size_and_rate(serve):
    person = Person(serve()[1])
    assert person.post("join", worker="x" * 5000).status_code == 413
    assert any(person.post("step").status_code == 429 for _ in range(2 * REQUESTS_EACH + 1))


def test_a_pause_keeps_newcomers_out_and_lets_others_finish(serve):
    client = serve(questions=3)[1]
    step = (ann := Person(client)).join("ann").json()
    assert "Paused" in client.post(f"/dashboard/{SECRET}/paused/true").text
    assert Person(client).join("ben").json()["view"] == "closed"
    assert ann.finish(step)[1] == 3
    client.post(f"/dashboard/{SECRET}/paused/false")
    assert Person(client).join("ben").json()["view"] == "trial"
