import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from nspdsl.cli.commands import app

TEXT = "Tea costs £4 and cake £3.\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text(TEXT, encoding="utf-8")
    Path("b.html").write_text("<p>Both cost <b>&pound;7</b>.")


def call(line, *more, piped=None):
    return CliRunner().invoke(app, [*line.split(), *more], input=piped)


@pytest.mark.parametrize("command", ["run add(N1,N2) --json", "grammar"])
def test_a_file_gives_what_its_text_gives(command):
    expected = call(command, "--passage", TEXT)
    assert expected.exit_code == 0
    assert call(command, "--passage-file", "a.txt").stdout == expected.stdout
    assert call(command, "--passage-file", "-", piped=TEXT).stdout == expected.stdout


def test_two_files():
    result = call("run add(M1,M2)=N1 --premise-file - --hypothesis-file b.html", piped=TEXT)
    assert result.stdout == call("run 1=1").stdout != ""


def test_tag_reads_another_encoding_when_told():
    Path("a.txt").write_text(TEXT, encoding="cp1252")
    assert "--encoding" in call("tag --passage-file a.txt").stderr
    tags = json.loads(call("tag --passage-file a.txt --encoding cp1252 --json").stdout)
    assert [TEXT[tag["start"] : tag["end"]] for tag in tags] == ["£4", "£3"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("ask --passage-file a.txt --question Why --out a.txt", "would overwrite"),
        ("ask --passage-file b.html --question Why --html ./b.html", "would overwrite"),
        ("verify --premise-file a.txt --hypothesis-file b.html --html b.html", "would overwrite"),
        ("verify --premise-file a.txt --hypothesis 7 --out a.txt", "would overwrite"),
        ("verify --premise-file - --hypothesis-file -", "only one of"),
        ("ask --passage 5 --passage-file a.txt --question Why", "not both"),
        ("tag 5 --passage-file a.txt", "not both"),
        ("grammar --premise 5 --premise-file a.txt", "not both"),
        ("run --file - --passage-file -", "--file takes its texts"),
        ("ask --passage-file a.txt", "--question"),
        ("tag --passage-file .", "folder"),
    ],
)
def test_a_wrong_call_gets_one_line_and_loses_nothing(line, cause):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = call(line, piped=TEXT)
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    assert cause in result.stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
