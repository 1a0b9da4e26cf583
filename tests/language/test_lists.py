import pytest

import nspdsl
from nspdsl import Date, Null, Time


@pytest.mark.parametrize(
    ("program", "bindings", "expected"),
    [
        ('list("Leeds","Oslo")', {}, "Leeds, Oslo"),
        ("list(N1)", {"N1": 1250}, "1250"),
        ("list(N1,N2,N1)", {"N1": "5 km", "N2": "$2.50"}, "5, 2.5, 5"),
        ("list(N1,N2,1<2)", {"N1": Date(1945, 5), "N2": Time(9, 5)}, "May 1945, 09:05, true"),
        ('list(list(div(1,3),2),argmax(kv("a",1),kv("b",2)))', {}, "0.333333333333, 2, b"),
    ],
)
def test_parts_are_joined_as_they_print(program, bindings, expected):
    result = nspdsl.compile(program).explain(bindings)
    assert (result.value, result.unit) == (expected, None)


@pytest.mark.parametrize(
    ("program", "reason"),
    [
        ('list(1,kv("a",1))', "as argument 2, but got a pair"),
        ("list(1,div(1,0))", "division by zero"),
        (f"list({','.join(['N1'] * 2000)})", "longer than 1,000,000 characters"),
    ],
    ids=["pair", "null", "long"],
)
def test_no_list(program, reason):
    result = nspdsl.run(program, {"N1": "word " * 200})
    assert isinstance(result, Null)
    assert reason in result.reason
