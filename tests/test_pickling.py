from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import nspdsl
from nspdsl.claims.pipeline import ClaimPipeline
from nspdsl.questions.pipeline import QuestionPipeline

TEXT = "He ran 5 km and 800 m."


def twice(amount: nspdsl.Number) -> nspdsl.Number:
    return 2 * amount


def test_programs_languages_inputs_and_results_cross_to_another_process():
    language, prepared = nspdsl.Language(), nspdsl.prepare(passage=TEXT)
    language.function(twice)
    writer = nspdsl.ChatWriter(lambda _: "add(N1,N2)")
    results = [
        QuestionPipeline(writer).predict(TEXT, "How far?"),
        ClaimPipeline(writer).predict(TEXT, "He ran 6 km."),
        nspdsl.rules.prove("Bob is big.", "Bob is big."),
    ]
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert pool.submit(nspdsl.compile("twice(N1)", language=language), prepared).result() == 10
        assert pool.submit(nspdsl.run, "twice(add(1,2))", language=language).result() == 6
        assert pool.submit(nspdsl.compile, "add(N1,N2)").result()(prepared) * 10 == 58
        assert pool.submit(nspdsl.run, "div(1,0)").result().reason == nspdsl.run("div(1,0)").reason
        returned = pool.submit(list, results).result()
    assert [each.to_html() for each in returned] == [each.to_html() for each in results]
