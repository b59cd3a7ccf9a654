"""The notice of merged spellings, where they are long."""

import pandas as pd

from tests.making import table_of


def test_both_spellings_are_shown_whole():
    names = ["Maruti Swift Dzire VDI"] * 30 + ["Maruti Swift Dzire VDi", "Other"] * 5
    table = table_of(pd.DataFrame({"name": names, "y": range(40)}))
    assert "'Maruti Swift Dzire VDi' as 'Maruti Swift Dzire VDI'." in " ".join(table.notices)
