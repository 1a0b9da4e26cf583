"""Ids, versions and phone numbers give no tag, and never make a text fail."""

import random
import uuid
from fractions import Fraction

import pytest

from nspdsl.tagging import tag
from nspdsl.values import Date

IDENTIFIERS = """
    INV-2024-0042; PO-58213; SKU-4471-B; 4471-B; web-01; api-7d9f8b6c5-x2k4q; 1Z999AA10123456784; 12-AB-345
    3E4500; 5e1234; 6E204; 0x1F4E; FW/449021; INV/2024/0042; #10442; 00123456; COVID-19; Form 10-K
    invoice 330716; Invoice No. 2025-0417; order number 5512; Account 7710 4482; ID: 48213; pid=4312
    user_id=42; Plan number 88; 20230517T084510Z; report 25-3318
    ISBN 978-0-306-40615-7; 123-45-6789; sort code 20-45-67; card 4111 1111 1111 1111; Palo Alto, CA 94301
    GB29 NWBK 6016 1331 9268 19; DE89 3704 0044 0532 0130 00; DE89370400440532013000; jo.99@mail2.example.org
    192.168.100.200; 10.0.0.1:8080; 10.0.0.0/24; port 5432; 00:1A:2B:3C:4D:5E; 10-20-30-4e-55-60
    2001:db8::8a2e:370:7334; 2001:0db8:85a3:0000:0000:8a2e:0370:7334; /api/v1/users/42; HTTP/1.1
    v2.1; version 2.10; Python 3.12; 1.2.3-rc1; 5.15.0-91; 120.0.6099.109; section 4.2.1
    +1 (202) 555-0175; +49 30 901820; +33 1 42 68 53 00; +14155550123; 020 7946 0321; 202.555.0175
    ISO 9001; RFC 2616; ext. 204; sshd[1234]:; #DIV/0!
    970-248-2111; 1-800-ASK-USPS; Tel: 6123 4567; phone 555-1234; call us on 612 345 678
"""


@pytest.mark.parametrize(
    "name", [name for line in IDENTIFIERS.strip().splitlines() for name in line.split(";")]
)
def test_an_identifier_has_no_tag(name):
    assert [each.text for each in tag(f"See {name.strip()} for 12 rows.")] == ["12"]
    assert tag(name.strip()) == []


def test_random_ids():
    generator = random.Random(0)
    for _ in range(3000):
        name = str(uuid.UUID(int=generator.getrandbits(128), version=4))
        digest = f"{generator.getrandbits(160):040x}"
        names = [name, name.upper(), f"req_{name}", digest, digest[:12], digest[:7]]
        # A short hash that happens to have no letter can't be told from a number.
        text = ", ".join(name for name in names if not name.isdecimal())
        assert [each.text for each in tag(f"{text} took 40 ms")] == ["40"], text


@pytest.mark.parametrize("power", ["1e5000", "2.5e-99999", "2^82589933", "3×10^5000"])
def test_an_oversized_power_spares_its_text(power):
    assert [each.value for each in tag(f"Of 3 bounds, {power} is the 2nd.")] == [3, 2]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Order 500 units, then order 12000 bolts.", [500, 12000]),
        ("Total invoice: 1200", [1200]),
        ("They release 2.5 million and build 300.", [2_500_000, 300]),
        ("Call 500-1000 people", [500, 1000]),
        ("mobile 2019 2020", [2019, 2020]),
        ("2019 2020 2021 2022", [2019, 2020, 2021, 2022]),
        ("FY23 1200 1300 1400", [2023, 1200, 1300, 1400]),
        ("Up +1 200 000", [1_200_000]),
        ("+12 +15 +18 +21 +24", [12, 15, 18, 21, 24]),
        ("mid-1990s, top-10, under-18, No. 1, #2", [1990, 10, 18, 1, 2]),
        ("an NFL-record TD-45 yard run, GDP-3%", [45, 3]),
        ("1e6, 250e3, 2x4x8, 5ft10in", [10**6, 250_000, 2, 4, 8, 5, 10]),
        ("held to &#8722;5 yards", [-5]),
        ("Ref: 70-99 mg/dL, ref 3.5-5.1", [70, 99, Fraction("3.5"), Fraction("5.1")]),
        ("Receipt 2024-03-12", [Date(2024, 3, 12)]),
        ("They invoice 1200 dollars, NET-30.", [1200, 30]),
        ("10 000-20 000", [10_000, 20_000]),
        ("the port 300 miles away", [300]),
    ],
)
def test_look_alikes_keep_their_tags(text, values):
    assert [each.value for each in tag(text)] == values
