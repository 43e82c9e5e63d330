"""Table 7: nine held-out cases. The paper does not name them, so we draw nine many times."""

from txlib.studies.study import Profile, Settings
from txlib.studies.wang import protocol


def grid(profile: Profile) -> dict[str, Settings]:
    # Thirteen folds of 117 cases hold nine each.
    repeats = 5 if profile == "paper" else 1
    return protocol.both_inputs(["csae"], profile, folds=13, stratified=False, repeats=repeats)


STUDY = protocol.study("wang-nine", "Wang, Table 7: nine held-out cases", grid)
