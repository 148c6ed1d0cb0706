"""The dashboard as its user works it, in one language and at one width."""

import csv
import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.pulso import ADMIN_KEY, Pulso
from playwright.sync_api import Locator, Page, expect

DESKTOP, PHONE = 1280, 360


@dataclass(frozen=True)
class Viewer:
    language: str
    width: int
    database: str = "sibila"

    def __str__(self) -> str:
        return f"{self.language}-{self.width}-{self.database}"


class Dashboard:
    def __init__(self, page: Page, pulso: Pulso, viewer: Viewer) -> None:
        self.page, self.pulso, self.viewer = page, pulso, viewer

    def __call__(self, selector: str, text: str | None = None) -> Locator:
        return self.page.locator(selector, has_text=text)

    def words(self, english: Any, spanish: Any) -> Any:
        return spanish if self.viewer.language == "es" else english

    def open(self, fragment: str = "") -> None:
        self.page.goto(f"{self.pulso.url}/#{fragment}")
        expect(self("#list:visible, #history-body:visible, #station-missing:visible")).to_have_count(1)

    @property
    def fragment(self) -> str:
        return self.page.evaluate("location.hash").removeprefix("#")

    def button(self, english: str, spanish: str) -> Locator:
        return self.page.get_by_role("button", name=self.words(english, spanish), exact=True)

    def click(self, english: str, spanish: str) -> None:
        self.button(english, spanish).click()

    def field(self, name: str) -> Locator:
        return self(f"[name={name}]:visible").last

    def card(self, name: str) -> Locator:
        return self(".card", name)

    def sign_in(self, key: str = ADMIN_KEY) -> None:
        """Leaves Manage open."""
        self.click("Manage", "Administrar")
        self("#login input").fill(key)
        self.page.keyboard.press("Enter")
        expect(self("#roster-list li").first).to_be_visible()

    def confirm(self, question: str) -> None:
        expect(self("#confirm")).to_contain_text(question)
        self("#confirm-yes").click()

    def dots(self, chart: str, line: int = 0) -> list[dict[str, float]]:
        """What is drawn of a line, once the chart is that of the address."""
        expect(self(f"[aria-busy=false] #chart-{chart}")).to_be_visible()
        return self.chart(chart, f"chart.data.datasets[{line}].data.map(({{x, y}}) => ({{x, y}}))")

    def chart(self, name: str, expression: str) -> Any:
        return self.page.evaluate(f"(chart => {expression})(Chart.getChart('chart-{name}'))")

    def caption(self, chart: str) -> Locator:
        return self(f"#figure-{chart} figcaption")

    def download(self, selector: str) -> tuple[str, list[dict[str, str]]]:
        """The name and the rows of a CSV."""
        with self.page.expect_download() as started:
            self(selector).click()
        text = Path(started.value.path()).read_text()
        return started.value.suggested_filename, list(csv.DictReader(io.StringIO(text)))

    def expect_problem(self, english: str, spanish: str) -> None:
        problem = self(".problem:visible")
        expect(problem).to_have_text(self.words(english, spanish))
        expect(problem).to_be_in_viewport(ratio=0.95)

    def expect_fit(self) -> None:
        """Neither the page nor an open dialog scrolls sideways."""
        boxes = "[document.documentElement, ...document.querySelectorAll('dialog[open]')]"
        assert self.page.evaluate(f"{boxes}.filter(box => box.scrollWidth > box.clientWidth).length") == 0
