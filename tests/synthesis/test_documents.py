import random

from nspdsl.synthesis.document_variants import document_variant
from nspdsl.synthesis.written import bundled_documents, read_documents

[BILL] = read_documents("""=== a bill
Harbour Inn, room 12

| Item | May | June |
|---|---|---|
| Parking | 35 | 30 |
| Laundry | 30 | 20 |
| Dinner | 80 | 95 |
| Spa | 15 | 45 |
| Total | 160 | 190 |

Late leaving costs $25.

A cot costs $10.
---
Q: What was parking in June? => {30#1} => 30
Q: How much more was the spa in June? => diff({45},{15}) => 30
Q: What does a cot cost? => {$10} => $10
""")


def test_a_variant_names_the_same_cells_or_else_has_no_answer():
    variants = [document_variant(BILL, random.Random(seed)) for seed in range(60)]
    assert len({each.text for each in variants}) > 40
    unanswered = 0
    for variant in variants:
        for row in variant.questions():
            if not row.answer.spans:
                unanswered += 1
                assert ("Parking" if "parking" in row.question else "Spa") not in variant.text
            elif "parking" in row.question:
                cell = row.prepare().tag_of(row.programs[0])
                assert {cell.row, cell.column} == {"Parking", "June"}
            else:
                assert row.answer.number == (30 if "spa" in row.question else 10)
    assert unanswered


def test_the_bundled_documents_programs_name_figures_that_are_there_and_run():
    for document in random.Random(0).sample(bundled_documents(), 40):
        questions = [line for line in document.lines if line.startswith("Q: ")]
        assert len(list(document.questions())) == len(questions)
        assert all(programs for _, programs in document.claims())
