import re
import runpy
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"
PRINTED = {
    "interpreter.py": r"True\n25%\n33.3333333333%\ndivision by zero.*1944@N2.\n871 days\n",
    "custom_function.py": r".*margin\(N1,N2\) = 12.5\n.*built-in grammar: False\n.*new grammar: True\n",
    "check_claims.py": r"entailment: Revenue .*contradiction: Net .*refuted: M\d+ gives \$54.1 million\n.*",
    "assert_figures.py": r"\$371.7 million is refuted, and the source gives \$412.6 million\n",
    "correct_figures.py": r"contradiction: [^\n]*\nentailment: [^\n]* was \$54.1 million in 2024.\n",
    "chat_model.py": r"[^\n]*N[12][^\n]* = -?\d+\n",
    "reward_training.py": r"step 1: reward 0\.[0-7].*step 8: reward (1.00|0.9\d)\n",
    "train_on_csv.py": r"43 by diff\(N2,N3\)\n",
}


@pytest.mark.parametrize(
    "path", sorted({*EXAMPLES.glob("*.py")} - {EXAMPLES / "verify_with_ray.py"}), ids=lambda path: path.name
)
def test_example(path, capsys, monkeypatch):
    monkeypatch.setattr(sys, "argv", [str(path)])
    runpy.run_path(str(path), run_name="__main__")
    printed = capsys.readouterr().out
    assert re.fullmatch(PRINTED[path.name], printed, re.DOTALL), printed
