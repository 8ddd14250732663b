"""The lessons in headless Chromium. CI runs this. CKN_SCREENSHOTS names a folder for pictures."""

import json
import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from support import Case

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
           --disable-component-update --disable-sync --disable-dev-shm-usage""".split()
PICTURES = """
const [section, done] = arguments, images = [...section.querySelectorAll("img")];
Promise.all(images.map((image) => image.decode())).then(() => done(images.map((image) => image.src)), () => done([]));
"""


class Page(Case):
    def open(self):
        self.lessons()
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        self.addCleanup(browser.quit)
        browser.get((self.folder / "lessons.html").as_uri())
        return browser

    def slide(self, browser, section, slider):
        """Every step, by keyboard, gives new pictures that the browser can draw."""
        start = int(slider.get_attribute("value"))
        steps = int(slider.get_attribute("max")) + 1
        seen = set()
        for key in [Keys.HOME] + [Keys.ARROW_RIGHT] * (steps - 1):
            slider.send_keys(key)
            pictures = tuple(browser.execute_async_script(PICTURES, section))
            self.assertTrue(pictures)
            seen.add(pictures)
        self.assertEqual(len(seen), steps, slider.get_attribute("id"))
        slider.send_keys(Keys.HOME + Keys.ARROW_RIGHT * start)

    def look(self, browser, width):
        size = {"width": width, "height": 2400, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        self.assertLessEqual(
            browser.execute_script("return document.documentElement.scrollWidth"), width
        )
        folder = os.environ.get("CKN_SCREENSHOTS")
        for section in browser.find_elements(By.TAG_NAME, "section") if folder else []:
            browser.execute_script("arguments[0].scrollIntoView()", section)
            section.screenshot(f"{folder}/{width}-{section.get_attribute('id')}.png")

    def test_page(self):
        browser = self.open()
        sections = browser.find_elements(By.CLASS_NAME, "lesson")
        self.assertEqual(len(sections), 7)
        for section in sections:
            sliders = section.find_elements(By.TAG_NAME, "input")
            self.assertEqual(len(sliders), 2)
            for slider in sliders:
                self.slide(browser, section, slider)
        self.assertEqual(len(browser.find_elements(By.CSS_SELECTOR, "#claims tbody tr")), 21)
        for width in (1280, 375):
            self.look(browser, width)
        self.assertEqual(browser.get_log("browser"), [])
        events = [
            json.loads(entry["message"])["message"] for entry in browser.get_log("performance")
        ]
        urls = {
            e["params"]["request"]["url"]
            for e in events
            if e["method"] == "Network.requestWillBeSent"
        }
        self.assertEqual(
            {url for url in urls if not url.startswith("data:")}, {browser.current_url}
        )
