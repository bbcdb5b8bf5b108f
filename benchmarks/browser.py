"""In Chromium: from pressing Submit to seeing the small workload's score, and a quiz's weight.

The time is the page's own, from the click to the first frame after the score is in it. The weight
is all that a first visit to a question with maths transfers, the maths fonts apart.
"""

import asyncio
import time

from lab import parser, running_lab
from playwright.sync_api import sync_playwright
from serving import percentile, report

from tests.journeys.conftest import Visitors
from tests.programs import program

SUBMISSIONS = 21
PRESS = """() => new Promise((resolve) => {
  const result = document.querySelector("#result"), began = performance.now();
  result.replaceChildren();
  new MutationObserver((_, observer) => {
    if (!result.querySelector('[data-state="scored"]')) return;
    observer.disconnect();
    requestAnimationFrame(() => resolve(performance.now() - began));
  }).observe(result, { childList: true });
  document.querySelector("#workbench .primary").click();
})"""
WEIGHTS = """() => ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type))
  .map((entry) => [entry.name, entry.transferSize])"""


def submitting(lab, visit):
    page, ms = visit(lab.site, "student0"), []
    page.goto(lab.page)
    for number in range(SUBMISSIONS):
        code = f"{lab.workload.model}# {number}\n".encode()
        page.set_input_files(
            "[name=file]", {"name": "s.py", "mimeType": "text/x-python", "buffer": code}
        )
        time.sleep(1.1)  # within the rate limit, and on an idle site
        ms.append(page.evaluate(PRESS))
    return {"first_ms": round(ms[0]), "median_ms": percentile(ms, 0.5), "worst_ms": round(max(ms))}


async def start_quiz(lab):
    client = await lab.student(1)
    first = (await client.request(f"/c/{lab.course}/a/quiz/start/", {})).location
    return first, client.cookies


def weight(lab, visit, first, cookies):
    """Of the heaviest question, each in a browser that has cached nothing."""
    found = []
    for position in (1, 2, 3):
        page = visit(lab.site)
        page.context.add_cookies(
            [{"name": n, "value": v, "url": lab.site.url} for n, v in cookies.items()]
        )
        page.goto(f"{first.removesuffix('1/')}{position}/", wait_until="networkidle")
        found.append(
            [(name, size) for name, size in page.evaluate(WEIGHTS) if "/fonts/" not in name]
        )
    assert any("katex" in name for sizes in found for name, _ in sizes), "no question had maths"
    return round(max(sum(size for _, size in sizes) for sizes in found) / 1000, 1)


def main():
    args, figures = parser(__doc__).parse_args(), {}
    for deployment in args.deployments:
        with running_lab(deployment, "small", 2) as lab:
            quiz = asyncio.run(start_quiz(lab))
            with sync_playwright() as playwright:
                visit = Visitors(playwright.chromium.launch(executable_path=program("chromium")))
                figures[deployment] = submitting(lab, visit) | {
                    "quiz_page_kb": weight(lab, visit, *quiz)
                }
    report(figures, args.json)


if __name__ == "__main__":
    main()
