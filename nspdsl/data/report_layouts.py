"""Rows from the layouts of TAT-QA, FinQA, GSM8K, TabFact and RAGTruth."""

import json
import re
from decimal import Decimal
from typing import Any, Final

from nspdsl.text.tables.writing import markdown
from nspdsl.text.words import sentences

_PLAIN_NUMBER: Final = re.compile(r"(?P<sign>-?)[$£€]? ?(?P<open>\(?)[$£€]? ?(?P<digits>-?[\d,]*\.?\d+)\)?")
_OPERATORS: Final = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "exp": "**", "greater": ">"}
_A_PERCENTAGE: Final = re.compile(r"percent|%|growth|\breturn\b|\broi\b|\bportion\b")
_NUMBER: Final = re.compile(r"\d*\.?\d+")


def in_scale(answer: Any, scale: str) -> Any:
    """A bare number with its scale, and a number's two decimals, to which TAT-QA rounds."""
    found = _PLAIN_NUMBER.fullmatch(str(answer).strip())
    if found is None or (isinstance(answer, str) and re.fullmatch(r"(?:19|20)\d\d", answer)):
        return answer
    number = Decimal(found["digits"].replace(",", "")) * (-1 if found["sign"] or found["open"] else 1)
    places = max(-int(number.as_tuple().exponent), 2)
    return f"{number + 0:.{places}f}{'%' if scale == 'percent' else f' {scale}'}".strip()


def tatqa_rows(page: dict[str, Any]) -> list[dict[str, Any]]:
    """The table follows the first paragraph that ends in a colon, or else stands first."""
    parts = [each["text"].strip() for each in page["paragraphs"]]
    place = next((at for at, text in enumerate(parts, 1) if text.endswith(":")), 0)
    parts.insert(place, markdown(page["table"]["table"]))
    rows = []
    for each in page["questions"]:
        kind, answer = each.get("answer_type"), each.get("answer")
        is_computed = kind in ("arithmetic", "counterfactual")
        rows.append(
            {
                "id": each["uid"],
                "passage": "\n\n".join(parts),
                "question": each["question"],
                "answer": in_scale(answer, "") if is_computed else answer,
                "scale": each.get("scale", ""),
                "derivation": each.get("derivation") if is_computed else None,
                "kind": kind,
            }
        )
    return rows


def finqa_rows(item: dict[str, Any]) -> list[dict[str, Any]]:
    """FinQA gives a percentage as a fraction, and spaces its punctuation."""
    steps: list[str] = []
    for name, *operands in re.findall(r"(\w+)\((.+?), ([^,)]+)\)", item["program"]):
        terms = (steps[int(each[1:])] if each[0] == "#" else each.replace("const_", "") for each in operands)
        steps.append(f"({_OPERATORS.get(name, name).join(f'({term})' for term in terms)})")
    table = markdown([[_tidied(cell) for cell in row] for row in item["table"]])
    question, answer = _tidied(item["question"]), item.get("answer")
    if answer and _PLAIN_NUMBER.fullmatch(answer):
        is_fraction = _A_PERCENTAGE.search(question) and "/" in steps[-1] and "(100)" not in steps[-1]
        answer = f"{Decimal(answer) * 100:.2f}%" if is_fraction else f"{Decimal(answer):.2f}"
    passage = f"{' '.join(map(_tidied, item.get('text_reranked') or item['evidence']))}\n\n{table}".strip()
    return [
        {
            "id": item.get("id"),
            "passage": passage,
            "question": question,
            "answer": answer,
            "derivation": steps[-1],
        }
    ]


def gsm8k_rows(item: dict[str, Any]) -> list[dict[str, Any]]:
    """The last sentence is the question. Each calculation takes the place of its result in the later ones."""
    working, answer = item["answer"].split("\n#### ")
    problem, formula = item["question"].strip(), None
    results: dict[Decimal, str] = {}
    stated = set(map(Decimal, _NUMBER.findall(problem)))

    def spelled_out(number: re.Match[str]) -> str:
        # A result that the problem also states is taken for the result only once.
        take = results.pop if Decimal(number[0]) in stated else results.get
        return take(Decimal(number[0]), number[0])

    for step, result in re.findall(r"<<([^=>]+)=(-?\d*\.?\d+)>>", working):
        formula = _NUMBER.sub(spelled_out, step)
        results[Decimal(result)] = f"({formula})"
    cut = sentences(problem)[-1].start
    passage, question = problem[:cut].strip() or problem, problem[cut:]
    return [item | {"passage": passage, "question": question, "answer": answer, "derivation": formula}]


def tabfact_rows(item: dict[str, Any]) -> list[dict[str, Any]]:
    rows = [line.split("#") for line in item["table"].splitlines()]
    return [item | {"passage": markdown(rows)}] if item["id"].endswith(".html.csv") else []


def ragtruth_rows(item: dict[str, Any]) -> list[dict[str, Any]]:
    """A row for each sentence of each response. `marked` has the words in it that people found unfaithful."""
    source = item["source"]
    premise = source if isinstance(source, str) else source.get("passages") or json.dumps(source, indent=1)
    rows = []
    for response in item["responses"]:
        for start, end in sentences(response["response"]):
            marks = [each for each in response["labels"] if each["start"] < end and start < each["end"]]
            conflicts = any("Conflict" in each["label_type"] for each in marks)
            rows.append(
                {
                    "premise": premise,
                    "hypothesis": response["response"][start:end],
                    "label": "contradiction" if conflicts else "neutral" if marks else "entailment",
                    "marked": [[max(each["start"] - start, 0), each["end"] - start] for each in marks],
                }
            )
    return rows


def _tidied(text: str) -> str:
    text = re.sub(r"(-?)([\d.]+%?) \( \2? ?[\d.]* ?%? \)", r"\1\2", text.replace("\\n", ""))
    return re.sub(r"(?<=[($]) | (?=[),.;:%](?!\d))", "", text).strip()
