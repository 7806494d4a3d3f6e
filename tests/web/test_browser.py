"""The pages in Chromium."""

import re
import subprocess
import time

import pytest
import soundfile
from crowd import BARE, Server
from playwright.sync_api import expect, sync_playwright
from support import ROOT, free_port, program, required

import earsay

READY = "#trial:visible #choices button[aria-disabled=false]"
PHONE = {"viewport": {"width": 340, "height": 640}, "has_touch": True, "is_mobile": True}
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


@pytest.fixture
def visit(browser):
    contexts, errors = [], []

    def open_page(link, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(link)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


def check_accessible(page):
    axe = ROOT / "node_modules/axe-core/axe.min.js"
    page.evaluate(required(axe.exists() and axe, "axe-core (run npm ci)").read_text())
    assert [v["id"] for v in page.evaluate("axe.run()")["violations"]] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def answer(page, key="4"):
    page.wait_for_selector(READY)
    with page.expect_response("**/answer"):
        page.keyboard.press(key)


def test_one_person_goes_from_the_first_page_to_generated_sound(new_study, visit, tmp_path):
    folder = new_study(6, rounds=2, solo=True)
    with Server(folder) as server:
        page = visit(server.link)
        page.get_by_role("button", name="Start").click()
        expect(page.locator("#count")).to_have_text("1 / 6")
        page.keyboard.press("1")  # too early: the sound has not played through
        page.locator(READY).last.click()
        for _ in range(5):
            answer(page)
        expect(page.get_by_role("heading", name="Finished")).to_be_visible()
        board = visit(server.dashboard)
        expect(board.get_by_role("img")).to_be_visible()
        check_accessible(board)
    with earsay.OpenStudy(folder) as study:
        assert [answer.value for answer in study.answers()] == [5, 4, 4, 4, 4, 4]
        report = visit(f"file://{earsay.report(study)['report']}", offline=True)
    report.wait_for_function("document.querySelector('audio').duration === 1")
    check_accessible(report)
    (sound,) = earsay.generate(folder, tmp_path / "sounds", "iy", 1)
    assert soundfile.read(sound)[0].std() > 0.01


def test_a_worker_on_a_phone_in_japanese_gets_a_code(new_study, visit):
    with Server(new_study(headphones=False, practice=1, checks=1, questions=1)) as server:
        page = visit(server.link, locale="ja-JP", **PHONE)
        page.get_by_label("同意します").check()
        page.get_by_label("ワーカーID").fill("ランサー1")
        page.get_by_label("母語").fill("日本語")
        check_accessible(page)
        page.get_by_role("button", name="開始").tap()
        for number in range(1, 5):
            expect(page.locator("#count")).to_have_text(f"{number} / 4")
            page.wait_for_selector(READY)
            check_accessible(page)
            page.locator(READY).first.tap()
        expect(page.locator("#code")).to_contain_text("DONE-")
        check_accessible(page)
        code = page.inner_text("#code")
        page.reload()
        expect(page.locator("#code")).to_have_text(code)


def test_mishaps_lose_nothing_and_count_nothing_twice(new_study, visit):
    folder = new_study(4, rounds=1, solo=True)
    with Server(folder) as server:
        page = visit(server.link)
        page.route("**/sounds/**", lambda route: route.abort())
        page.get_by_role("button", name="Start").click()
        expect(page.locator("#status")).to_contain_text("could not be loaded")
        page.keyboard.press("5")
        page.unroute("**/sounds/**")
        page.get_by_role("button", name="Try again").click()

        # The answer arrives, but its acknowledgement is lost.
        page.route("**/answer", lambda route: (route.fetch(), route.abort()), times=1)
        answer(page, "1")
        expect(page.locator("#count")).to_have_text("2 / 4")

        second_tab = page.context.new_page()
        second_tab.goto(server.link)
        second_tab.locator("#play").click()
        answer(second_tab, "2")
        answer(page, "5")
        page.goto("about:blank")
        page.go_back()
        expect(page.locator("#count")).to_have_text("3 / 4")
        page.locator("#play").click()
        page.wait_for_selector(READY)
    page.keyboard.press("3")
    expect(page.get_by_role("alert")).to_contain_text("Nothing is lost")
    with Server(folder, port=server.port):
        expect(page.locator("#count")).to_have_text("4 / 4")
    with earsay.OpenStudy(folder) as study:
        assert [answer.value for answer in study.answers()] == [1, 2, 3]


def test_the_manuals_proxy_serves_https_under_a_prefix(new_study, visit, tmp_path):
    block = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/crowd.md").read_text(), re.DOTALL)[1]
    certificate = (
        "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem"
    )
    subprocess.run([program("openssl"), *certificate.split()], cwd=tmp_path, check=True)
    with Server(new_study(questions=1, consent=False, native_language=False, **BARE)) as server:
        port = free_port()
        block = block.replace("443", f"127.0.0.1:{port}").replace("8000", str(server.port))
        folders = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
        scratch = "".join(f"{name}_temp_path {name};" for name in folders)
        (tmp_path / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {}"
            f"http {{ {scratch} {block.replace('/etc/ssl/earsay', str(tmp_path))} }}"
        )
        nginx = subprocess.Popen(
            [program("nginx"), "-p", tmp_path, "-c", "nginx.conf", "-e", "log"]
        )
        try:
            while not (tmp_path / "nginx.pid").exists():
                assert nginx.poll() is None
                time.sleep(0.05)
            link = f"https://127.0.0.1:{port}/vowels/"
            page = visit(f"{link}?PROLIFIC_PID=5a", ignore_https_errors=True)
            page.get_by_role("button", name="Start").click()
            answer(page)
            expect(page.get_by_role("button", name="Submit and return")).to_be_visible()
            page.goto(server.dashboard.replace(server.link, link))
            page.get_by_role("button", name="Pause").click()
            expect(page.get_by_role("button", name="Resume")).to_be_visible()
        finally:
            nginx.terminate()
            nginx.wait()
