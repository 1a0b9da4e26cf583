"""Figures as reports, invoices, logs and lab sheets write them, each kind with its look-alikes.

A line is a text, then "=>", then its tags. A tag is a value, and a unit if it has one.
"""

import pytest

from nspdsl.printing import format_value
from nspdsl.tagging import read_value, tag
from nspdsl.tagging.scanner import scan
from nspdsl.tagging.tokens import Tokens
from nspdsl.tagging.years import is_bare_year

ACCOUNTING_NEGATIVES = """
    Diluted EPS was $(1.05), against $0.22. => -1.05 USD; 0.22 USD
    Other expense $ (4,310) $ 2,007 => -4310 USD; 2007 USD
    Hedges 120 $(45) => 120; -45 USD
    A loss of $(9.8) million => -9800000 USD
    A loss of $(9.8 million) => -9800000 USD
    An outflow of £(8.1m) and US$(2)bn => -8100000 GBP; -2000000000 USD
    It swung to EUR (3.4) million. => -3400000 EUR
    net change $ ( 52 ) => -52 USD
    Growth was (3) % and (12.5) percent. => -3 percent; -12.5 percent
    Margin moved (40)bps, or (0.4)pp. => -40 basis point; -0.4 percent
    EPS of €(0,42) => -0.42 EUR
    A loss of ($3.2) million, or (€4)m => -3200000 USD; -4000000 EUR
    Cover was (1.2)x. => -1.2
    Sales rose (8.9%) and fees ($1.2 million) fell. => 8.9 percent; 1200000 USD
    A fee of ten (10)% or five (5) percent => 10 percent; 10 percent; 5 percent; 5 percent
    (1) % of revenue => 1
    Prices in $ (2019) and in USD (2) => 2019; 2
    It cost 40 € (3) => 40 EUR; 3
"""
SEPARATORS = """
    Total CHF 1'250'000.– => 1250000 CHF
    An area of 4’800 m² => 4800 square metre
    Sales of １，２５０．５ at sites 100，200 => 1250.5; 100; 200
    It cost 100kr. => 100
    He is 5'11" tall. => 5; 11
    Net 1.249,90 EUR, VAT 237,48 EUR => 1249.9 EUR; 237.48 EUR
    Pay EUR 12 400,00 now => 12400 EUR
    Pay 1249,90 € now => 1249.9 EUR
    Use 0,125 kg or 0,5 l => 0.125 kilogram; 0.5 litre
    Apply 2,5-3,5 t/ha => 2.5 tonne per hectare; 3.5 tonne per hectare
    A sheet of 1,2 x 2,4 m => 1.2; 2.4 metre
    It was -3,5 °C => -3.5 degree Celsius
    Cable 3,50 € 7,00 € => 3.5 EUR; 7 EUR
    A fee of € 86,50 at pH 6,7 for 1.250 plots => 86.5 EUR; 6.7; 1250
    12,50 => 12.5
    12,13 => 12; 13
    Marks at 22,24,26 km => 22; 24; 26 kilometre
    On May 3,12 km were laid. => 3 May; 12 kilometre
    The range [0,1] and the point (2,5) => 0; 1; 2; 5
    It costs $1,250 or 1.250 BTC. => 1250 USD; 1.25
"""
CURRENCIES_AND_SCALES = """
    Rp 50,000, Tk500, Dh1.2bn, RMB3m => 50000 IDR; 500 BDT; 1200000000 AED; 3000000 CNY
    R250 million, R1,500 and P2.5bn => 250000000 ZAR; 1500 ZAR; 2500000000 PHP
    R8 650 and R11 500 => 8650 ZAR; 11500 ZAR
    N95 masks, R2 values and P450 enzymes =>
    ₹8-10L, Rs 4.5 Cr, INR 12 LPA => 800000 INR; 1000000 INR; 45000000 INR; 1200000 INR
    five lacs => 500000
    An 8L tank in Fond du Lac => 8 litre
    Balance £120.50 CR => 120.5 GBP
    14 Mio. EUR and CHF 1,2 Mrd. => 14000000 EUR; 1200000000 CHF
    SEKm 1,204, EURbn 2.1, MSEK -35 => 1204000000 SEK; 2100000000 EUR; -35000000 SEK
    88 DKKm, 75 k€, 3,5 M€, 40 KUSD => 88000000 DKK; 75000 EUR; 3500000 EUR; 40000 USD
    A loss of DKKm (12.5) => -12500000 DKK
    It will cost £4-5m. => 4000000 GBP; 5000000 GBP
    DKKm 2023 2022 => 2023; 2022
    2023 £m, 2022 £'000, 2021 $, 2020 % => 2023; 2022; 2021; 2020
    $000s, US$'000, (in 000's), RM'000, €000,000 =>
    £ million, (USD thousand), Rs. in crore =>
    10 000 and 1'000 and 0.000 => 10000; 1000; 0
    4.0 million a year earlier => 4000000
"""
UNITS = """
    Up 25 bps, then 10 bp => 25 basis point; 10 basis point
    In 2010 BP paid => 2010
    50µg, 20 ug, 5ng, 1000 IU => 50 microgram; 20 microgram; 5 nanogram; 1000 international unit
    5.4 mmol/L, 98mg/dL => 5.4 millimole per litre; 98 milligram per decilitre
    35 U/L, 2 mg/kg/day => 35 enzyme unit per litre; 2 milligram per kilogram per day
    9 m/s, 80 km per hour => 9 metre per second; 80 kilometre per hour
    100 Mb/s, 40 MB/s, 1Gbps => 100 megabit per second; 40 megabyte per second; 1 gigabit per second
    25kg/bag, 6 L/100 km, 250 mg/5 mL => 25; 6; 100 kilometre; 250; 5 millilitre
    10 kg/22 lb at $5/hour => 10 kilogram; 22 pound; 5 USD
    She walks 3 miles per day. => 3 mile
    120 m³, 40m3, 16GiB, 2 GWh => 120 cubic metre; 40 cubic metre; 16 gibibyte; 2 gigawatt-hour
    5mW, 5MW, 60W, 230V => 5 milliwatt; 5 megawatt; 60 watt; 230 volt
    12t, 3 Gt, 40MtCO2e, winds of 40kt => 12 tonne; 3 gigatonne; 40 megatonne; 40 knot
    120 mmHg, 2.5 bar, 85dB, 1500cc => 120 millimetre of mercury; 2.5 bar; 85 decibel; 1500 cubic centimetre
    3 bars, 4 bar stools, 2 t-shirts, 5 W Elm Street => 3; 4; 2; 5
    200pcs at 300dpi => 200; 300
"""
DURATIONS = """
    Uptime 3d4h12m => 3 day; 4 hour; 12 minute
    real 0m4.25s => 0 minute; 4.25 second
    A flight of 2h 10m => 2 hour; 10 minute
    It took 1h30. => 1 hour; 30 minute
    It opens at 14h30. => 14:30
    Done in 4.2s, retry after 30s => 4.2 second; 30 second
    It ran in 40s, with a 30s timeout. => 40 second; 30 second
    He was in his 40s later on, like most men in 50s Britain. => 40; 50
    duration=PT2H10M => 2 hour; 10 minute
    P1DT12H30M15.5S and PT5M => 1 day; 12 hour; 30 minute; 15.5 second; 5 minute
    In her 30s, in the 1990s => 30; 1990
    A mile and a half, and 2 cups and a half of flour => 1.5 mile; 2.5 cup
    An hour and a half later => 1.5 hour
    Two cups and a half teaspoon => 2 cup; 0.5 teaspoon
    After a weak half in packaging =>
"""
STAMPS = """
    Mon Jan  6 08:00:01 2025 backups done => 6 January 2025; 08:00:01
    Tue Mar 5 14:02:11 2019 -0500 => 5 March 2019; 14:02:11
    Aug 16 11:45:00 2000 packets lost => 16 August; 11:45:00; 2000
    01-JAN-25, 7Mar19, 3 Feb '22, 03DEC2020 => 1 January; 7 March; 3 February; 3 December 2020
    On 3 May 12 people came. => 3 May; 12
    [10/Oct/2023:13:55:36 -0700] 200 => 10 October 2023; 13:55:36; 200
    2024-01-05T09:30:00.5+05:30 => 5 January 2024; 09:30:00
    2024-01-05T09:30-03:00 => 5 January 2024; 09:30
    2024-01-05 09:30:00.123Z => 5 January 2024; 09:30:00
    At 09:00 UTC+2, or 12:30 (GMT+05:30) => 09:00; 12:30
    Open 09:00-11:00 and 09:00:00-11:00:00 => 09:00; 11:00; 09:00:00; 11:00:00
    Lancet. 2018 Nov 10;392 => 10 November 2018; 392
    2021 March 4 => 4 March 2021
    The 1917 October Revolution => 1917
    In 2019 March was wet. => 2019
    2018 June 30, 2019 => 2018; 30 June 2019
    Due at 11 tonight, or 6:15 tomorrow evening => 23:00; 18:15
    Billed 18/07/2025, due 05/08/2025 => 18 July 2025; 5 August 2025
    Billed 07/18/2025, due 08/05/2025 => 18 July 2025; 5 August 2025
    18/07/2025, 07/18/2025, 05/08/2025 => 18 July 2025; 18 July 2025; 2025
"""
RANGES_AND_RATIOS = """
    CI -2.5–−0.5 kg => -2.5 kilogram; -0.5 kilogram
    A fall of -5%--2% => -5 percent; -2 percent
    pages 7--12 => 7; 12
    7.1 ± 0.2 mm, 40 +/- 2 °C => 7.1 millimetre; 0.2 millimetre; 40 degree Celsius; 2 degree Celsius
    5 kg +-0.1 => 5 kilogram; 0.1 kilogram
    2.4 ± 0.3 million => 2400000; 300000
    470 ± 5% => 470; 5 percent
    A 1:20 dilution, at odds of 5:12 => 1; 20; 5; 12
    The ratio went from 1:15 to 1:12. => 1; 15; 1; 12
    Scale: 1:25 => 1; 25
    A 1:10 reverse split => 1; 10
    The ratio was measured at 10:30. => 10:30
    The ratio fell. Lunch is 12:30. => 12:30
"""
PERIODS = """
    FY23 beat FY'22 and FY 2021. => 2023; 2022; 2021
    Q3 FY24, 1H24, Q4'19, FY2023/24 => 2024; 2024; 2019; 2024
    Margin rose in FY23 to 15%. => 2023; 15 percent
    Q3 and H1, 3Q and 2H =>
    The third quarter of 2024, in fiscal 2023 => 3; 2024; 2023
    2023A and 2024E => 2023; 2024
    H1N1 in an F16 =>
"""
KINDS = [ACCOUNTING_NEGATIVES, SEPARATORS, CURRENCIES_AND_SCALES, UNITS]
KINDS += [DURATIONS, STAMPS, RANGES_AND_RATIOS, PERIODS]


@pytest.mark.parametrize("line", [line.strip() for kind in KINDS for line in kind.strip().splitlines()])
def test_tags(line):
    text, _, expected = line.partition(" =>")
    found = [f"{format_value(each.value)} {each.unit or ''}".strip() for each in tag(text)]
    assert "; ".join(found) == expected.strip()


@pytest.mark.parametrize(
    "text", ["14 mio", "₹8L", "DKKm 88", "45 MEUR", "€(7.1)m", "$(9.8) million", "6 lacs"]
)
def test_a_figure_with_its_own_scale_says_so(text):
    tokens = Tokens(text)
    [mention] = scan(tokens)
    assert mention.scale > 1
    assert (mention.first, mention.stop) == (0, tokens.count)


@pytest.mark.parametrize(("text", "value"), [("$(0.37)", "-0.37"), ("(8.9)%", "-8.9"), ("00123", "123")])
def test_one_value(text, value):
    assert format_value(read_value(text)) == value


@pytest.mark.parametrize("text", ["FY23", "Q3 2024", "Q1", "3.10.12", "555-0142"])
def test_a_name_is_no_value(text):
    assert read_value(text) is None


def test_periods_are_years_and_have_no_qualifier():
    text = "Up 5 over FY22, in Q3 2024 sales"
    assert [(is_bare_year(each, text), each.qualifier) for each in tag(text)[1:]] == [(True, None)] * 2


def test_a_margin_is_no_lower_bound():
    assert tag("18.2+/-0.4")[0].qualifier is None


@pytest.mark.parametrize(
    ("text", "is_year"),
    [
        ("It met its 2025 target.", True),
        ("It paid its 2000 staff.", False),
        ("Acme's 1900 shops shut.", False),
    ],
)
def test_a_year_may_follow_a_possessive(text, is_year):
    assert is_bare_year(tag(text)[0], text) is is_year
