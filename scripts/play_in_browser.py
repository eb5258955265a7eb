"""Plays the example game in headless Chromium: it builds, saves, reloads the page, loads and builds on.

Usage: play_in_browser.py SITE. The last picture is left in SITE as `browser.png`.
"""

import base64
import functools
import http.server
import json
import os
import re
import subprocess
import sys
import threading
import time
import urllib.request
from pathlib import Path
from typing import Any, Callable

PATIENCE_SECONDS: int = 180
SAVE: str = "dragger:save.ron"
F5: str = "\ue035"


class QuietFiles(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_: Any) -> None:
        pass


class Browser:
    """A WebDriver session."""

    def __init__(self, port: str) -> None:
        self.address: str = f"http://127.0.0.1:{port}"
        flags = "--headless --enable-unsafe-swiftshader --window-size=1400,950 --disable-quic --no-first-run"
        flags += " --disable-background-networking --disable-component-update --disable-sync"
        options = {"args": flags.split() + (["--no-sandbox"] if os.geteuid() == 0 else [])}
        wanted = {"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "ALL"}}
        self.address += "/session/" + self.ask("/session", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]

    def ask(self, path: str, body: Any = None, method: str | None = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.address + path, data, method=method)
        with urllib.request.urlopen(request, timeout=PATIENCE_SECONDS) as response:
            return json.load(response)["value"]

    def run(self, script: str) -> Any:
        return self.ask("/execute/sync", {"script": script, "args": []})

    def act(self, device: str, actions: list[dict[str, Any]]) -> None:
        self.ask("/actions", {"actions": [{"type": device, "id": device, "actions": actions}]})
        self.run("return new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def tap(self, key: str) -> None:
        self.act("key", [{"type": "keyDown", "value": key}, {"type": "keyUp", "value": key}])

    def click(self, x: int, y: int) -> None:
        """Clicks so many pixels from the middle of the canvas."""
        canvas = self.run("return document.querySelector('canvas')")
        self.act("pointer", [{"type": "pointerMove", "origin": canvas, "x": x, "y": y}])
        self.act("pointer", [{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}])

    def save(self) -> str:
        """Has the game save, and returns what it stored."""
        self.tap(F5)
        return self.run(f"return localStorage.getItem('{SAVE}')") or ""


def wait_for(what: str, is_there: Callable[[], Any]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_there():
        if time.monotonic() > deadline:
            sys.exit(f"Waited too long for {what}.")
        time.sleep(1)


def is_error(entry: dict[str, str]) -> bool:
    """Fyrox asks for each model's `.options`, which need not exist."""
    return (entry["level"] == "SEVERE" or "[ERROR]" in entry["message"]) and ".options - " not in entry["message"]


def pieces(save: str) -> list[str]:
    return re.findall(r'prefab: "(\w+)"', save.partition("blueprint:")[0])


def open_game(browser: Browser, page: str) -> None:
    """Returns once the game answers F5, which people press to refresh a page."""
    browser.ask("/url", {"url": page})
    wait_for("the canvas", lambda: browser.run("return !!document.querySelector('canvas')"))
    stored = browser.run(f"return localStorage.getItem('{SAVE}')") or ""
    wait_for("the game to start", lambda: browser.save() != stored)
    if pieces(browser.save()) != pieces(stored):
        sys.exit("Opening the page and pressing F5 has changed the save.")


def build(browser: Browser, key: str, x: int, y: int, expected: list[str]) -> None:
    browser.tap(key)
    browser.click(x, y)
    wait_for(f"a save with {expected}", lambda: pieces(browser.save()) == expected)


def play(browser: Browser, page: str) -> None:
    open_game(browser, page)
    build(browser, "1", 0, -60, ["Floor"])
    build(browser, "6", 0, -70, ["Floor", "Table"])
    open_game(browser, page)
    build(browser, "8", 220, 0, ["Floor", "Table", "Crate"])


def main(site: Path) -> None:
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietFiles, directory=site))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True) as driver:
        try:
            greetings = (re.search(r"successfully on port (\d+)", line) for line in driver.stdout or [])
            browser = Browser(next(found for found in greetings if found)[1])
            try:
                play(browser, f"http://127.0.0.1:{server.server_port}/")
            finally:
                (site / "browser.png").write_bytes(base64.b64decode(browser.ask("/screenshot")))
                log = browser.ask("/se/log", {"type": "browser"})
                errors = [entry["message"] for entry in log if is_error(entry)]
                print(*errors, sep="\n", end="")
                browser.ask("", method="DELETE")
        finally:
            driver.terminate()
    if errors:
        sys.exit("\nThe page logged those errors.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
