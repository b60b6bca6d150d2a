"""A served site and a real browser, for tests and benchmarks."""

import shutil
import threading
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from cipherbench.dashboard.server import listen

LAPTOP = {"width": 1366, "height": 800}
PHONE = {"width": 390, "height": 800}
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    assert path, "the browser tests need `chromium` on the PATH"
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=_QUIET) as browser,
    ):
        yield browser


@contextmanager
def served(feed):
    server = listen(feed, "127.0.0.1", 0)
    thread = threading.Thread(target=server.serve_forever, args=[0.05])
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()
        thread.join()


def wait_until_drawn(page):
    """Every chart and table of the page has its content, and every label its place."""
    page.wait_for_function("""() => {
        const cards = [...document.querySelectorAll(".card")];
        const plots = [...document.querySelectorAll(".js-plotly-plot")];
        const unmoved = (label) => label.name === "movable" && label.ax === 0 && label.ay === -14;
        return document.querySelector("h1")
            && cards.every((card) => card.querySelector(".main-svg .cartesianlayer g, .ag-row, td, li"))
            && plots.every((plot) => !plot.layout?.annotations?.filter((a) => a.name).some(unmoved));
    }""")


def choose(page, menu, label):
    page.locator(f"#choose-{menu}").click()
    page.get_by_role("option", name=label, exact=True).click()
