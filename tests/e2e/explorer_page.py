"""The explorer's page in a browser, against the real server."""

import os
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import quote

from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.remote.webelement import WebElement

from explorer_browsers import chromium, firefox
from explorer_support import Server, wait_until
from support import Case

# Whether all of an element is in the window, with nothing over its middle.
IN_SIGHT = """
const element = document.querySelector(arguments[0]), box = element.getBoundingClientRect();
const over = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
return box.top > -1 && box.bottom < innerHeight + 1 && element.contains(over);
"""


class Page(Case):
    browser: WebDriver
    server: Server
    downloads: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.server = Server()
        cls.addClassCleanup(cls.server.stop)
        cls.downloads = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))

    def setUp(self) -> None:
        super().setUp()
        self.resize(1280, 720)

    def resize(self, width: int, height: int) -> None:
        raise NotImplementedError

    def find(self, selector: str) -> WebElement:
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def script(self, *words: object) -> Any:  # noqa: ANN401
        return self.browser.execute_script(*words)

    def text(self, selector: str) -> str:
        return self.script("return document.querySelector(arguments[0]).textContent", selector)

    def state(self) -> str:
        return self.script("return document.querySelector('main')?.dataset.state ?? 'working'")

    def settle(self, expected: str = "current") -> None:
        wait_until(lambda: self.state() != "working")
        self.assertEqual(self.state(), expected, self.text("#error"))

    def visit(self, address: str) -> None:
        """Firefox's driver does not wait for an address that has the present page's fragment."""
        self.browser.get("about:blank")
        self.browser.get(address)

    def load(self, line: str = "", server: Server | None = None) -> None:
        self.visit((server or self.server).address + (line and f"#command={quote(line)}"))

    def open(self, line: str = "") -> None:
        self.load(line)
        self.settle()

    def click(self, selector: str) -> None:
        self.find(selector).click()
        self.settle()

    def type(self, selector: str, text: str) -> None:
        self.find(selector).send_keys(Keys.CONTROL, "a")
        self.find(selector).send_keys(text)

    def texts(self, selector: str) -> list[str]:
        """As they are shown, so without what is folded away."""
        each = "return [...document.querySelectorAll(arguments[0])].map((e) => e.innerText)"
        return self.script(each, selector)

    def titles(self) -> list[str]:
        return self.script(
            "return [...document.querySelectorAll('.picture img')].map((e) => e.alt)"
        )

    def in_sight(self, selector: str) -> bool:
        return self.script(IN_SIGHT, selector)

    def lines(self) -> list[str]:
        """The foot's commands."""
        rows = self.text("#code").splitlines()
        return [row.removeprefix("cknlab ").partition("  # ")[0] for row in rows]

    def line(self) -> str:
        (line,) = self.lines()
        return line

    def assert_shows_its_commands(self) -> None:
        """The page's text is what its own commands print in a shell."""
        self.settle()
        shown = self.text("#printed pre")
        for line in self.lines():
            printed = self.cknlab(line + ("" if line.startswith("verify") else " --plot p.svg"))
            before, found, shown = shown.partition(printed.stdout)
            self.assertEqual(found, printed.stdout)
            self.assertRegex(before, r"^(\n?# .*\n)?$")
        self.assertEqual(shown, "")

    def saved(self, name: str) -> bytes:
        """Waits for the download, and removes it."""
        path = self.downloads / name
        wait_until(lambda: list(self.downloads.iterdir()) == [path] and path.stat().st_size)
        contents = path.read_bytes()
        path.unlink()
        return contents


class InFirefox(Page):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.browser = firefox(str(cls.downloads))
        cls.addClassCleanup(cls.browser.quit)

    def resize(self, width: int, height: int) -> None:
        """Its window is never narrower than about 500 pixels."""
        self.browser.set_window_size(
            width, height + self.script("return outerHeight - innerHeight")
        )


class InChromium(Page):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.browser = chromium()
        cls.addClassCleanup(cls.browser.quit)
        saving = {"behavior": "allow", "downloadPath": str(cls.downloads)}
        cls.browser.execute_cdp_cmd("Browser.setDownloadBehavior", saving)

    def resize(self, width: int, height: int, theme: str = "light", scale: float = 1) -> None:
        size = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": False}
        media = {"features": [{"name": "prefers-color-scheme", "value": theme}]}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", media)

    def photograph(self, name: str) -> None:
        if folder := os.environ.get("CKN_SCREENSHOTS"):
            wait_until(lambda: self.find("#layers").get_attribute("aria-busy") == "false")
            self.browser.save_screenshot(f"{folder}/{name}.png")
