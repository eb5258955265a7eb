"""Plays the example game in headless Chromium: it clicks each button of the menu, builds, reloads the page
and resizes the window, at two display scales.

Usage: play_in_browser.py SITE. The last pictures of the menu are left in SITE as `browser-1.png` and `browser-2.png`.
"""

import base64
import contextlib
import functools
import http.server
import itertools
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
SAVE: str = "dragger:homestead.ron"
ESCAPE: str = "\ue00c"
ACCENT: list[int] = [52, 120, 190]
# Where the menu has its rows, in CSS pixels up from the foot of the window, and its first button, left of the middle.
TABS, TILES, TOOLS, LEFT_EDGE = 158, 60, 26, 420
CATEGORIES: dict[str, int] = {"Floors": 2, "Walls": 7, "Roofs": 6, "Props": 6}
TOOL_NAMES: list[str] = ["Place", "Line", "Fill", "Room", "Remove", "Upgrade", "Repair"]
ACTIONS: list[str] = ["Turn", "Undo", "Redo", "Inside", "Outside"]
# In software, the scene takes seconds to draw. It is drawn off screen, and the menu is not, so this leaves only the menu.
SKIP_THE_SCENE: str = """
    const gl = WebGL2RenderingContext.prototype;
    for (const name of ['drawElements', 'drawElementsInstanced', 'clear', 'clearBufferfv', 'blitFramebuffer']) {
        const call = gl[name];
        gl[name] = function (...values) {
            if (!this.getParameter(this.DRAW_FRAMEBUFFER_BINDING)) call.apply(this, values);
        };
    }"""


class QuietFiles(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_: Any) -> None:
        pass


class Browser:
    """A WebDriver session."""

    def __init__(self, port: str, scale: int) -> None:
        self.width: int = 0
        self.height: int = 0
        self.address: str = f"http://127.0.0.1:{port}"
        flags = f"--headless --enable-unsafe-swiftshader --force-device-scale-factor={scale} --disable-quic --no-first-run"
        flags += " --disable-background-networking --disable-component-update --disable-sync"
        options = {"args": flags.split() + (["--no-sandbox"] if os.geteuid() == 0 else [])}
        wanted = {"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "ALL"}}
        self.address += "/session/" + self.ask("/session", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]

    def close(self) -> None:
        self.ask("", method="DELETE")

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

    def resize(self, width: int, height: int) -> None:
        """Gives the page this size, and waits until the game's picture fills it."""
        borders = self.run("return [outerWidth - innerWidth, outerHeight - innerHeight]")
        self.ask("/window/rect", {"width": width + borders[0], "height": height + borders[1]})
        self.width, self.height = self.run("return [innerWidth, innerHeight]")
        drawn = "const canvas = document.querySelector('canvas'); return canvas && [canvas.width, canvas.height].map(side => Math.round(side / devicePixelRatio))"
        wait_for("the game to fill the window", lambda: self.run(drawn) == [self.width, self.height])

    def point_at(self, x: int, y: int) -> None:
        """So many pixels right of the window's middle, and up from its foot."""
        self.act("pointer", [{"type": "pointerMove", "x": self.width // 2 + x, "y": self.height - y}])

    def click(self, x: int, y: int) -> None:
        self.point_at(x, y)
        self.act("pointer", [{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}])

    def is_lit(self, x: int, y: int) -> bool:
        """Whether the same place has the colour of what is chosen."""
        script = """const [png, x, y, done] = arguments, picture = new Image();
            picture.onload = () => {
                const context = new OffscreenCanvas(1, 1).getContext('2d');
                context.drawImage(picture, -x * devicePixelRatio, -y * devicePixelRatio);
                done([...context.getImageData(0, 0, 1, 1).data.slice(0, 3)]);
            };
            picture.src = 'data:image/png;base64,' + png;"""
        arguments = [self.ask("/screenshot"), self.width // 2 + x, self.height - y]
        return self.ask("/execute/async", {"script": script, "args": arguments}) == ACCENT

    def pieces(self) -> list[str]:
        return re.findall(r'prefab: "(\w+)"', self.run(f"return localStorage.getItem('{SAVE}')") or "")


def wait_for(what: str, is_there: Callable[[], Any]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_there():
        if time.monotonic() > deadline:
            sys.exit(f"Waited too long for {what}.")
        time.sleep(1)
    print(f"Waited for {what}.", flush=True)


def is_error(entry: dict[str, str]) -> bool:
    """Fyrox asks for each model's `.options`, which need not exist."""
    return (entry["level"] == "SEVERE" or "[ERROR]" in entry["message"]) and ".options - " not in entry["message"]


def chips(labels: list[str]) -> list[int]:
    """A place near the left end of each of a row of buttons, and then the row's end."""
    return list(itertools.accumulate((7 * len(label) + 24 for label in labels), initial=5))


def choose(browser: Browser, what: str, x: int, y: int) -> None:
    browser.click(x - LEFT_EDGE, y)
    # The game's own cursor would cover the place.
    browser.point_at(0, TABS)
    wait_for(f"{what} to light up", lambda: browser.is_lit(x - LEFT_EDGE, y))


def open_game(browser: Browser, page: str) -> None:
    browser.ask("/url", {"url": page})
    browser.run(SKIP_THE_SCENE)
    browser.resize(1366, 650)
    wait_for("the menu", lambda: browser.is_lit(5 - LEFT_EDGE, TABS))


def click_each_button(browser: Browser) -> None:
    for (category, count), x in zip(CATEGORIES.items(), chips(list(CATEGORIES))):
        choose(browser, category, x, TABS)
        for tile in range(count):
            choose(browser, f"piece {tile + 1} of {category}", 96 * tile + 5, TILES + 50)
    for x in chips(ACTIONS)[:-1]:
        browser.click(LEFT_EDGE - chips(ACTIONS)[-1] + 9 + x, TOOLS)
    for tool, x in zip(TOOL_NAMES, chips(TOOL_NAMES)):
        choose(browser, tool, x, TOOLS)
    if browser.pieces():
        sys.exit("A click on the menu has built something.")


def build_a_floor(browser: Browser, x: int) -> list[str]:
    before = browser.pieces()
    choose(browser, "Floors", 5, TABS)
    browser.tap("1")
    browser.click(x, browser.height * 2 // 5 + 20)
    wait_for("the floor to be saved", lambda: len(browser.pieces()) > len(before))
    return browser.pieces()


def look_in_first_person(browser: Browser) -> None:
    is_locked = functools.partial(browser.run, "return !!document.pointerLockElement")
    browser.tap(ESCAPE)
    browser.tap("z")
    wait_for("the pointer to be locked", is_locked)
    browser.run("document.exitPointerLock()")
    wait_for("the pointer to be free", lambda: not is_locked())
    browser.click(0, browser.height - 40)
    wait_for("the pointer to be taken back", is_locked)
    browser.tap(ESCAPE)
    browser.tap("z")


def play(browser: Browser, page: str) -> None:
    open_game(browser, page)
    click_each_button(browser)
    first = build_a_floor(browser, -200)
    open_game(browser, page)
    browser.resize(1000, 800)
    browser.run("document.activeElement.blur()")
    if build_a_floor(browser, 200) != first + ["floor"]:
        sys.exit("The page has not opened on the saved game.")
    look_in_first_person(browser)


def play_at(scale: int, port: str, page: str, site: Path) -> list[str]:
    """Returns the errors that the page has logged."""
    with contextlib.closing(Browser(port, scale)) as browser:
        try:
            play(browser, page)
        finally:
            errors = [entry["message"] for entry in browser.ask("/se/log", {"type": "browser"}) if is_error(entry)]
            print(*errors, sep="\n", end="")
            (site / f"browser-{scale}.png").write_bytes(base64.b64decode(browser.ask("/screenshot")))
    return errors


def main(site: Path) -> None:
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietFiles, directory=site))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True) as driver:
        try:
            greetings = (re.search(r"successfully on port (\d+)", line) for line in driver.stdout or [])
            port, page = next(found for found in greetings if found)[1], f"http://127.0.0.1:{server.server_port}/"
            errors = [error for scale in (1, 2) for error in play_at(scale, port, page, site)]
        finally:
            driver.terminate()
    if errors:
        sys.exit("\nThe page logged those errors.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
