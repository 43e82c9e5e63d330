import re

import pandas as pd

from txlib.gases.diagnose import diagnose
from txlib.report import report
from txlib.report.fleet import Fleet


def test_each_units_latest_sample_is_ranked_gravest_first(example):
    table = example("gases")
    fleet = Fleet.of(table, diagnose(table))
    ranked = fleet.worst_first()
    assert list(ranked.unit[:2]) == ["4", "7"] and ranked.fault.iloc[-1] == "normal"
    assert ranked.unit.is_unique and "8" not in set(ranked.unit)
    assert list(fleet.histories(5)["7"].c2h4) == [22, 310, 1850]


def test_only_another_family_is_a_dispute():
    rules = dict.fromkeys(["duval_pentagon", "iec", "rogers", "doernenburg"], "undetermined")
    rows = pd.DataFrame({"fault": "T2", "duval_triangle": ["T3", "DT", "D1"], **rules})
    assert list(Fleet.disputed(rows)) == [False, False, True]


def test_the_page_stands_alone_and_keeps_text_as_text(example):
    table = example("gases").astype({"unit": str}).replace({"unit": {"7": "<b>$\\x$ 变压器</b>"}})
    page = report(table, title="<script>")
    assert "&lt;b&gt;$\\x$ 变压器" in page and "<b>" not in page and "<script" not in page
    assert re.findall(r'(?:src|href)="(.{5})', page) == ["data:"] * 3
    assert "does not replace it" in page and "Non-commercial" in page


def test_doubtful_dates_hide_no_sample_and_an_empty_table_is_a_report(example):
    table = example("gases").assign(sampled="03/04/2024")
    page = report(table)
    assert "day or the month first" in page and page.count('<th scope="row">7<') >= 3
    assert "Samples: 0." in report(table[:0])
