import subprocess
import sys
from io import StringIO

import numpy as np
import pandas as pd
import pytest

from txlib import paths
from txlib.errors import TxlibError
from txlib.gases.diagnose import diagnose, diagnose_file

EXAMPLE = paths.DATA / "examples" / "gases.csv"
RULES = ["duval_triangle", "duval_pentagon", "iec", "rogers", "doernenburg"]
HOT = {"h2": 280, "ch4": 900, "c2h6": 240, "c2h4": 1850, "c2h2": 35}


def as_text(source):
    return pd.read_csv(source, dtype=str, keep_default_na=False)


def test_the_example_comes_back_untouched_with_verdicts(capsys):
    diagnose_file(EXAMPLE, None)
    given, result = as_text(EXAMPLE), as_text(StringIO(capsys.readouterr().out))
    assert list(result.columns) == [*given.columns, "status", *RULES]
    pd.testing.assert_frame_equal(result[given.columns], given)
    assert list(result.duval_triangle) == ["T2", "PD", "D1", "D2", "T1", "T2", "T3", ""]
    assert list(result.status[[1, 4, 7]]) == [
        "ok",
        "ok; c2h2 is below detection",
        "not diagnosed: ch4 is empty",
    ]
    assert result.status[0].startswith("low gas")


@pytest.mark.parametrize(
    ("cell", "reason"),
    [
        ("", "is empty"),
        (np.nan, "is empty"),
        (None, "is empty"),
        (-3, "is negative"),
        ("high", "is not a number"),
        ("inf", "is not a number"),
        (2e6, "is above a million ppm"),
    ],
)
def test_a_bad_value_spoils_its_own_row_only(cell, reason):
    result = diagnose(pd.DataFrame([HOT, HOT | {"c2h2": cell}, HOT], index=[9, 9, 2]))
    assert list(result.status) == ["ok", f"not diagnosed: c2h2 {reason}", "ok"]
    assert result[RULES].iloc[1].isna().all()
    assert list(result[RULES].iloc[2]) == ["T3", "T3", "T3", "T3", "T"]


def test_gases_are_found_by_name():
    headings = ["Acetylene (ppm)", "C₂H₄", " c2h6 [µL/L] ", "Methane CH4", "H2_ppm"]
    table = pd.DataFrame([[*reversed(HOT.values()), 3.2]], columns=[*headings, "CH4/H2"])
    assert list(diagnose(table)[RULES].iloc[0]) == ["T3", "T3", "T3", "T3", "T"]


def test_another_unit_is_not_taken_for_ppm():
    with pytest.raises(TxlibError, match=r"No column for h2\..*in ppm"):
        diagnose(pd.DataFrame([HOT]).rename(columns={"h2": "H2 (%)"}))


def test_no_gas_at_all_is_no_fault():
    result = diagnose(pd.DataFrame([dict.fromkeys(HOT, 0)])).iloc[0]
    assert result.status.startswith("low gas")
    assert set(result[RULES]) == {"undetermined"}


def test_a_column_of_the_users_keeps_its_name():
    result = diagnose(pd.DataFrame([HOT | {"status": "in service"}]))
    assert (result.status[0], result.status_txlib[0]) == ("in service", "ok")


def test_a_header_alone_gives_a_header(tmp_path):
    (tmp_path / "in.csv").write_text(",".join(HOT))
    diagnose_file(tmp_path / "in.csv", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == ",".join([*HOT, "status", *RULES]) + "\n"


def test_the_input_is_never_overwritten(tmp_path):
    source, link = tmp_path / "in.csv", tmp_path / "link.csv"
    source.write_bytes(EXAMPLE.read_bytes())
    link.symlink_to(source)
    for out in (source, link):
        with pytest.raises(TxlibError, match="is the input"):
            diagnose_file(source, out)
    assert source.read_bytes() == EXAMPLE.read_bytes()


def test_neither_the_rules_nor_the_claims_load_torch():
    code = (
        "import sys, txlib.gases.diagnose, txlib.studies.wang; print({'torch', 'sklearn'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
