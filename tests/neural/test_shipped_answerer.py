from nspdsl.neural import QuestionAnswerer

REPORT = (
    "Northwind's revenue rose from $40 million in 2021 to $50 million in 2023. "
    "The firm, founded by Ida Rethe in 1998, employs 320 people in Leeds and 85 in Oslo."
)


def test_questions_of_each_kind():
    expected = {
        (REPORT, "How many people does it employ in total?"): ("405",),
        (REPORT, "How much did revenue increase?"): ("$10 million",),
        (REPORT, "Where does it have more staff, Oslo or Leeds?"): ("Leeds",),
        (REPORT, "Who founded the firm?"): ("Ida Rethe",),
        (REPORT, "In which cities does it have staff?"): ("Leeds", "Oslo"),
        ("Mia packed 72 eggs in boxes of 6.", "How many boxes did she fill?"): ("12",),
        ("Sam had 98 pennies and spent 93 of them. His dog is 4.", "How many pennies does he have now?"): (
            "5",
        ),
    }
    responses = QuestionAnswerer.from_pretrained(device="cpu").predict_batch(expected)
    assert [response.answer for response in responses] == list(expected.values())
