import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from everkeep.documents.sheets.number_formats import NumberFormat

ACCOUNTING = '_-* #,##0.00\\ "€"_-;\\-* #,##0.00\\ "€"_-;_-* "-"??\\ "€"_-;_-@_-'


@pytest.mark.parametrize(
    ("code", "value", "shown"),
    [
        ("General", 0.1 + 0.2, "0.3"),
        ("General", -12.0, "-12"),
        ("@", 7, "7"),
        ('General" kWh"', 3.5, "3.5 kWh"),
        ("0", 2.5, "3"),
        ("0.00", 1.005, "1.01"),
        ("0.00", -0.001, "0.00"),
        ("0.0#", 1.5, "1.5"),
        ("0.0%", 0.025, "2.5%"),
        ("#,##0.00", 8400, "8,400.00"),
        ('"$"#,##0.00', -5, "-$5.00"),
        ("$#,##0.00;[Red]($#,##0.00)", -1599.99, "($1,599.99)"),
        ("#,##0.00\\ [$€-407]", 1234.5, "1,234.50 €"),
        ("[$CHF] #,##0", 1234, "CHF 1,234"),
        (ACCOUNTING, 12, "12.00 €"),
        (ACCOUNTING, -12, "-12.00 €"),
        (ACCOUNTING, 0, "- €"),
        ('0.0,,"M"', 2_500_000, "2.5M"),
        ("00000", 501, "00501"),
        ("[<=9999999]###-####;(###) ###-####", 5551234, "555-1234"),
        ("[<=9999999]###-####;\\(###\\)\\ ###\\-####", 2025551234, "(202) 555-1234"),
        ("0.00E+00", 198000000, "1.98E+08"),
        ("# ?/?", 2.5, "2 1/2"),
        ("# ?/8", 0.25, "2/8"),
        ('"yes";;"no"', 0, "no"),
        (";;;", 42, "42"),
        ('0 "days"', 3, "3 days"),
        ("0.00 EUR", 3, "3.00 EUR"),
        ("dd/mm/yyyy", 45293, "2024-01-02"),
        ("[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", 45293.9, "2024-01-02"),
        ("m/d/yy h:mm", 45293.75, "2024-01-02 18:00"),
        ("yyyy-mm-dd hh:mm:ss", 45293.999999999, "2024-01-03 00:00:00"),
        ("h:mm AM/PM", 0.75, "18:00"),
        ("[h]:mm", 1.5, "36:00"),
        ("mm:ss.0", 90 / 86400, "00:01:30"),
        ("dd/mm/yyyy", -1, "-1"),
        ("dd/mm/yyyy", 1e12, "1000000000000"),
    ],
)
def test_a_value_reads_as_the_sheet_shows_it(code, value, shown):
    assert NumberFormat(code)(value) == shown


def test_dates_from_a_mac_count_from_1904():
    assert NumberFormat("d.m.yy", from_1904=True)(43831) == "2024-01-02"


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.text('0#?.,%/Ee+-"\\_*[]$<=;@ ymdhs18', max_size=12), st.floats())
def test_no_format_code_costs_the_sheet(code, value):
    assert isinstance(NumberFormat(code)(value), str)
