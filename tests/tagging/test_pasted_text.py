import pytest

import nspdsl


@pytest.mark.parametrize(
    ("pasted", "plain"),
    [
        ("“It’s 40,” she said, ‘not 15’.", "\"It's 40,\" she said, 'not 15'."),
        ("4.1\u00a0million people, 12\u202f% more", "4.1 million people, 12 % more"),
        ("1\u2009250\u2009000 euros and 3\u00a0500 more", "1,250,000 euros and 3,500 more"),
        ("It fell to −5 degrees.", "It fell to -5 degrees."),
        ("They won 21–14 and lost 3‑7.", "They won 21-14 and lost 3-7."),
        ("They won 21—14 in 1914–1918.", "They won 21-14 in 1914-1918."),
        ("They won 21−14.", "They won 21-14."),
        ("10–15% of 2 – 3 million", "10-15% of 2 - 3 million"),
        (
            "4.1\r\nmillion on 3\nMarch\n1942, twenty-\nfive in all",
            "4.1 million on 3 March 1942, twenty-five in all",
        ),
        ("Ask @N1 about 7 </s> or <s>9", "Ask about 7 or 9"),
        ("\x1b[1;31m42\x1b[0m million", "42 million"),
    ],
)
def test_pasted_text_gives_the_values_of_plain_text(pasted, plain):
    tags = nspdsl.tag(pasted)
    assert [tag.value for tag in tags] == [tag.value for tag in nspdsl.tag(plain)] != []
    assert all(tag.text == pasted[tag.start : tag.end] for tag in tags)


@pytest.mark.parametrize("cell", [None, float("nan"), 5])
def test_a_cell_that_is_no_text_is_refused(cell):
    with pytest.raises(nspdsl.InputError, match="expected a text"):
        nspdsl.tag(cell)
