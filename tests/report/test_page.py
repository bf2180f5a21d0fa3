"""The report in a real browser."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

import incipient
from incipient.datasets.simulated import Simulated

QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking"
QUIET += " --disable-component-update --disable-sync"
MARKUP = "</script><img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET.split())


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a recording's report, and fails on any error, dialog or request."""
    page, mishaps = browser.new_page(offline=True), []
    for event in ("pageerror", "dialog", "console"):
        page.on(event, lambda mishap: mishaps.append(mishap))
    page.on(
        "request", lambda it: it.url.startswith(("file:", "data:", "blob:")) or mishaps.append(it)
    )

    def open_report(recording, **options):
        incipient.analyze(recording, out=tmp_path, **options)
        page.goto((tmp_path / "report.html").as_uri())
        page.wait_for_selector("body[data-drawn]", timeout=120_000)
        return page

    yield open_report
    page.close()
    assert not mishaps


def test_a_warning_comes_first_with_its_evidence(opened):
    recording = Simulated(60, 30, 41, length=4096, onset_db=-6).load().recording
    page = opened(recording, healthy=30)
    assert page.inner_text("h2").startswith("Warning: outer race damage on channel 1")
    assert page.locator(".js-plotly-plot").count() == page.locator("figure").count() == 6
    assert (
        "outer race 107.5 Hz" in page.locator("figure", has_text="Envelope spectrum").text_content()
    )
    assert "Velocity (mm/s)" in page.locator("figure", has_text="Overall levels").text_content()

    ranges = "[...document.querySelectorAll('.over-time')].map(c => String(c.layout.xaxis.range))"
    [whole] = set(page.evaluate(ranges))
    trend = page.locator(".over-time").first
    trend.scroll_into_view_if_needed()
    box = trend.bounding_box()
    page.mouse.move(box["x"] + 400, box["y"] + 100)
    page.mouse.down()
    page.mouse.move(box["x"] + 700, box["y"] + 100, steps=3)
    page.mouse.up()
    page.wait_for_function(f"() => new Set({ranges}).size == 1 && {ranges}[0] != '{whole}'")
    assert page.pdf(format="A4").count(b"/Type /Page\n") in (2, 3)


def test_a_healthy_report_keeps_users_names_as_text(opened):
    samples = np.random.default_rng(0).standard_normal((30, 512))
    samples[25] = np.nan
    plain = incipient.Recording.from_array(samples, rate=1000)
    named = tuple(replace(snapshot, file=MARKUP) for snapshot in plain)
    recording = replace(plain, snapshots=named, channels=(MARKUP,), unit=MARKUP, skipped=(MARKUP,))
    page = opened(recording, detector="rms", name=MARKUP)
    assert page.inner_text("#verdict") == "No sign of bearing damage"
    for place in ("h1", "#channel-1 h2", "#problems", "#settings"):
        assert MARKUP in page.inner_text(place)
    assert MARKUP in page.locator("figure", has_text="Waveform").locator(".ytitle").text_content()
    assert page.locator("img").count() == 0
