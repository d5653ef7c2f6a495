"""A tab that drives the dashboard as a user would."""

import re
import time

from playwright.sync_api import expect

from miner.dashboard.menu import PAGES

expect.set_options(timeout=90_000)  # a first run compiles


def write_baskets(path, rows):
    path.write_text("".join(",".join(row) + "\n" for row in rows))
    return path


class Tab:
    def __init__(self, context, url):
        self.page, self.url = context.new_page(), url
        self.main = self.page.get_by_test_id("stMain")
        self.sidebar = self.page.get_by_test_id("stSidebar")

    def open(self, path=""):
        self.page.goto(f"{self.url}/{path}")
        expect(self.main.locator("h1")).to_be_visible()
        return self.settle()

    def settle(self):
        """Wait until the script has been at rest for a moment."""
        busy = "[data-test-script-state]:not([data-test-script-state=notRunning]), [class*=st-key-progress]"
        deadline, quiet = time.monotonic() + 120, 0
        while quiet < 4:
            assert time.monotonic() < deadline, "the page never came to rest"
            self.page.wait_for_timeout(100)
            quiet = 0 if self.page.locator(busy).count() else quiet + 1
        assert not self.page.get_by_test_id("stException").count()
        return self

    def go(self, title, wait=True):
        header = self.page.get_by_test_id("stHeader")
        if title in PAGES[""].values():
            header.get_by_role("link", name=title, exact=True).click()
        else:
            header.get_by_text("More", exact=True).locator("visible=true").click()
            self.page.get_by_text(title, exact=True).locator("visible=true").last.click()
        return self.settle() if wait else self

    def escape(self):
        self.page.keyboard.press("Escape")
        return self.settle()

    def press(self, text, wait=True):
        self.page.get_by_text(text, exact=True).locator("visible=true").first.click()
        return self.settle() if wait else self

    def ask(self, question, wait=True):
        self.sidebar.get_by_text(question).click()
        return self.settle() if wait else self

    def choose(self, label, text):
        """Pick or type an entry of a menu."""
        field = self.page.get_by_role("combobox", name=re.compile(f"(^|\\. ){re.escape(label)}$"))
        field.click()
        field.fill(text)
        stays_open = field.evaluate("field => !!field.closest('[data-testid=stMultiSelect]')")
        self.page.get_by_role("option").filter(has_text=text).first.click()
        if stays_open:  # in a menu of one choice, Escape would take the choice back
            self.page.keyboard.press("Escape")
        return self.settle()

    def type(self, label, text, wait=True):
        field = self.page.get_by_label(label, exact=True).locator("visible=true").last
        field.fill(str(text))
        field.blur()
        return self.settle() if wait else self

    def upload(self, key, *files):
        widget = self.page.locator(f"[class*=st-key-{key}-upload]")
        before = re.search(r"st-key-\S+", widget.get_attribute("class"))[0]
        widget.locator("input[type=file]").set_input_files(files)
        expect(self.page.locator(f".{before}")).to_have_count(0)  # it gets a new key once the files are taken
        return self.settle()

    def shows(self, text):
        expect(self.main.get_by_text(text).locator("visible=true").first).to_be_visible()
        return self

    def plot(self, key):
        plot = self.page.locator(f"[class*=st-key-{key}] .js-plotly-plot")
        expect(plot).to_be_visible()
        return plot

    def click_on(self, element):
        """Plotly takes clicks on a layer above its points, so click where the element is."""
        element.scroll_into_view_if_needed()
        box = element.bounding_box()
        self.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
        self.page.wait_for_timeout(200)
        self.page.mouse.down()
        self.page.mouse.up()
        return self.settle()

    def click_line(self, key, line):
        """On the text of a line of a rule table, counted from 0."""
        table = self.page.locator(f"[class*=st-key-{key}] canvas").first
        table.scroll_into_view_if_needed()
        box = table.bounding_box()
        self.page.mouse.click(box["x"] + 80, box["y"] + 50 + 30 * line, delay=50)
        return self.settle()

    def lines(self, key="rule-table"):
        """The lines of a table that are in view, as the text that a screen reader gets."""
        return self.page.locator(f"[class*=st-key-{key}] table tbody tr")

    def download(self, label, folder):
        with self.page.expect_download(timeout=90_000) as download:
            self.page.get_by_text(label, exact=True).locator("visible=true").first.click()
        path = folder / download.value.suggested_filename
        download.value.save_as(path)
        return path
