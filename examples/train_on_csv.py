"""Trains the shipped answerer further on a CSV file with columns of its own. Needs the `neural` extra."""

from pathlib import Path
from tempfile import TemporaryDirectory

from nspdsl.data.fields import RowFile
from nspdsl.neural import QuestionAnswerer, train_qa

ROWS = RowFile(Path(__file__).parent / "data" / "orders.csv", {"passage": "note", "answer": "reply"})
# So few rows can't fit a gate, so the shipped one stays.
SETTINGS = {"decoder": {"epochs": 2}, "predictors": {"epochs": 0}, "gate": {"held_out": 0}}

with TemporaryDirectory() as folder:
    train_qa([ROWS], folder, model="shipped", config=SETTINGS)
    response = QuestionAnswerer.from_pretrained(folder).predict(
        passage="Order 5120 is for 75 chairs, and 32 have been shipped.", question="What is the backlog?"
    )
print(response.answer[0], "by", response.program)
