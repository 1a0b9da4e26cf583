"""The pages, in headless Chromium."""

import shutil
from html import escape

import pytest
from playwright.sync_api import sync_playwright
from typer.testing import CliRunner

import nspdsl
from nspdsl.claims.labels import Label
from nspdsl.claims.pipeline import ClaimPipeline
from nspdsl.claims.verdict import Claim, ClaimExpert, Verdict
from nspdsl.cli.commands import app
from nspdsl.language.trace import Trace
from nspdsl.questions.response import AnswerExpert, Candidate, Response, Slice
from nspdsl.reports.lists import MOST_SHOWN
from nspdsl.rules import prove
from nspdsl.rules.examples import RuleExample
from nspdsl.rules.fallback import FallbackProver
from nspdsl.rules.probing import Probe, ProbeComparison
from nspdsl.rules.scoring import RulesEvaluation
from nspdsl.text.words import Span

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
MARKUP = "</script><img src=x onerror=\"document.title='ran'\"> &amp; $body '"
CONTEXT = "Al is red. Red things are big. Big things are slow."

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs chromium on the PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def show(browser):
    """Opens a page, which must ask for nothing and raise nothing."""
    page, faults = browser.new_page(), []
    for event in "request", "pageerror", "console":
        page.on(event, lambda fault: faults.append(str(fault)))

    def show(html):
        page.set_content(html)
        return page

    yield show
    page.close()
    assert faults == []


def response(passage="A 53-yard and a 24-yard kick, by Ward.", program="diff(N1,add(N2,1))", span_score=0.2):
    prepared, evidence = nspdsl.prepare(passage=passage, question="How much longer?"), (Span(0, 29),)
    candidates = [
        Candidate(AnswerExpert.PROGRAM, ("28",), 1, evidence, program=program, score=0.9),
        Candidate(
            AnswerExpert.PASSAGE_SPAN,
            (passage[3:18],),
            1,
            evidence,
            None,
            (Slice("passage", 3, 18),),
            score=span_score,
        ),
    ]
    return Response.of(candidates, trace=Trace.of(prepared, [program], None))


def verdict(tail=""):
    prepared = nspdsl.prepare(
        premise=f"Al had 9 and lost 4. {tail}", hypothesis=f"He has 5. He has 6. {tail}"
    )
    claims = [
        Claim(
            text,
            start,
            start + 9,
            label,
            ClaimExpert.PROGRAM,
            0.9,
            program,
            None,
            prepared.bindings,
            (),
            (Span(0, 20),),
            tail,
        )
        for text, start, label, program in [
            (f"He has 5. {tail}", 0, Label.ENTAILMENT, "diff(M1,M2)=N1"),
            ("He has 6.", 10, Label.CONTRADICTION, "diff(M1,M2)=N2"),
        ]
    ]
    return Verdict.of(claims).with_trace(prepared)


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_a_program_is_a_tree_of_values_whose_symbols_light_up_the_text(show):
    page = show(response().to_html())
    assert page.inner_text(".tree").splitlines() == ["diff → 28", "N1 → 53", "add → 25", "N2 → 24", "1"]
    assert texts(page, "mark") == ["53-yard", "24-yard"] and texts(page, ".unread") == [" by Ward."]
    assert texts(page, "td")[:3] == ["program", "28", " 0.90"]
    colour = "each => getComputedStyle(each).backgroundColor"
    page.hover(".tree [data-key=N2]")
    assert texts(page, "mark.lit") == ["24-yard"]
    assert len({each.evaluate(colour) for each in page.locator("mark").all()}) == 2
    page.focus(".tree [data-key=N1]")
    assert texts(page, "mark.lit") == ["53-yard"]


def test_an_answer_that_cuts_through_tags_leaves_the_text_whole(show):
    page = show(response(span_score=1).to_html())
    assert texts(page, ".text")[1] == "A 53-yard and a 24-yard kick, by Ward."
    assert texts(page, ".region.answer") == ["3-yard and a 24"]


def test_a_refuted_figure_is_marked_with_what_the_source_gives(show):
    pipeline = ClaimPipeline(nspdsl.ChatWriter(lambda _: "diff(N1,N2)"))
    page = show(pipeline.predict(f"Al had 9 and lost 4 {MARKUP}.", "He has 5. He has 6.").to_html())
    assert texts(page, ".region.supported") == ["5"]
    assert texts(page, ".region.refuted") == ["6", f"Al had 9 and lost 4 {MARKUP}."]
    assert "The source gives 5." in page.inner_text(".claim.contradiction")
    assert texts(page, "blockquote") == [f"Al had 9 and lost 4 {MARKUP}."]


def test_each_claim_has_its_labels_colour(show):
    page = show(verdict().to_html())
    assert texts(page, ".region.entailment") + texts(page, ".region.contradiction") == [
        "He has 5.",
        "He has 6.",
    ]
    colours = page.locator(".region").evaluate_all(
        "all => all.map(each => getComputedStyle(each).background)"
    )
    assert len(set(colours)) == 2
    assert [tree.splitlines()[0] for tree in page.locator(".tree").all_inner_texts()] == [
        "= → true",
        "= → false",
    ]


def test_in_a_notebook_each_result_lights_only_its_own_text(show):
    page = show(response()._repr_html_() + response("A 70-yard and a 41-yard kick, by Reed.")._repr_html_())
    page.locator(".tree [data-key=N1]").last.hover()
    assert texts(page, "mark.lit") == ["70-yard"]


@pytest.mark.parametrize(
    "make",
    [
        lambda: response(f"{MARKUP} 53 and 24", 'count("<img src=x>")'),
        lambda: verdict(MARKUP),
        lambda: FallbackProver(lambda _: [0.9]).decide(MARKUP, MARKUP),
        lambda: RulesEvaluation([RuleExample(MARKUP, MARKUP, True)]),
        lambda: ProbeComparison(
            {MARKUP: Probe([RuleExample(CONTEXT, "Al is big.")]).measure(lambda p: [0.9] * len(p))}
        ),
    ],
)
def test_users_text_stays_text(show, make):
    # The notebook's view, since it has no security policy to fall back on.
    page = show(make()._repr_html_())
    assert page.locator("img").count() == 0 and MARKUP in page.text_content(".nspdsl")


def test_a_proof_lights_up_its_sentences(show):
    page = show(prove(CONTEXT, "Al is slow.").to_html())
    page.get_by_role("row", name="Red things are big.").hover()
    assert texts(page, ".text .lit") == [" Red things are big."]


def test_the_probe_shows_p_beside_p_star(show):
    findings = Probe([RuleExample(CONTEXT, "Al is slow.")]).measure(
        lambda pairs: [0.2 if claim == "Al is big." else 0.9 for _, claim in pairs]
    )
    page = show(findings.to_html())
    assert texts(page, "tr.doubted td") == ["└─ Al is big.", "result", " 0.200", " 0.810"]
    assert "right, with a step disbelieved" in page.inner_text("summary")


def test_evaluations_have_charts_and_errors_that_can_be_filtered(show):
    examples = [RuleExample(CONTEXT, f"Al is {word}.") for word in ("red", "not red", "not big", "not slow")]
    page = show(RulesEvaluation(examples, lambda pairs: [0.9] * len(pairs)).to_html())
    assert page.inner_text("h2") == "Accuracy 25.00, on 4 rows"
    bar, filled = (page.locator(each).first.bounding_box()["width"] for each in (".bar", ".filled"))
    assert filled == pytest.approx(bar / 4)
    page.select_option("select", "depth 1")
    assert [text[:14] for text in texts(page, "summary:visible")] == ["Al is not big."]
    page.select_option("select", "")
    page.fill("input", "NOT slow. SAID")
    assert page.inner_text("output") == "3 shown"
    page.fill("input", "depth2")
    assert [text[:15] for text in texts(page, "summary:visible")] == ["Al is not slow."]


def test_a_files_page_has_its_bad_rows_and_says_how_many_it_leaves_out(show, tmp_path):
    rows = "id,context,claim\n<b>,,Al is red.\n" + "7,Al is red.,Al is red.\n" * MOST_SHOWN
    result = CliRunner().invoke(app, ["prove", "--file", "-", "--html", str(tmp_path / "a.html")], input=rows)
    assert len(result.stdout.splitlines()) == MOST_SHOWN + 1
    html = (tmp_path / "a.html").read_text(encoding="utf-8")
    page = show(html)
    assert escape("<b>") in html and texts(page, ".error") == ['Line 2: the row has no "context"']
    assert page.locator("article").count() == MOST_SHOWN and "first 500 of 501 rows" in page.inner_text(
        "body"
    )
