import json

import pytest

import nspdsl
from nspdsl.data.nli import read_nli


def written(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    return tmp_path / name


def test_labels_are_read_in_their_usual_spellings(tmp_path):
    rows = ["Claims,,", "Sentence1,Sentence2,Gold_Label", "a,b,ENTAILMENT", "a,b,not entailment", "a,b,-"]
    assert [each.label for each in read_nli(written(tmp_path, "a.csv", "\n".join(rows)))] == [
        "entailment",
        "neutral",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("premise,hypothesis,label\na,b,neutral\na,b,3\n", "line 3: unknown label '3'"),
        ("premise,hypothesis,label\na,,neutral\n", 'line 2: the row has no "hypothesis"'),
        ("premise,hypothesis\na,b\n", 'no "label" column'),
        ("premise,hypothesis,label\n", "no labelled rows"),
    ],
)
def test_a_bad_file_names_its_cause(tmp_path, text, cause):
    with pytest.raises(nspdsl.InputError, match=cause):
        read_nli(written(tmp_path, "a.csv", text))


def test_the_papers_layout_is_renumbered_to_the_taggers_symbols(tmp_path):
    row = {
        "s1raw": "A dozen hens laid 4.0 eggs, then 4.0 more",
        "s1numrec": "A dozen hens laid [num:1:1] eggs, then [num:1:2] more",
        "s2raw": "They laid 8.0 eggs",
        "s2numrec": "They laid [num:2:1] eggs",
        "num_dict": {"[num:1:1]": {"t": "4.0"}, "[num:1:2]": {"t": "4.0"}, "[num:2:1]": {"t": "8.0"}},
        "gold_label": "entailment",
        "new_elisp": "add([num:1:1],[num:1:2]) = [num:2:1]",
        "new_clisp": "sub([num:2:1],[num:1:2]) != [num:1:1]",
    }
    [example] = read_nli(written(tmp_path, "a.jsonl", json.dumps(row)))
    assert (example.e_program, example.c_program) == ("add(M2,M3)=N1", "diff(N1,M3)!=M2")
