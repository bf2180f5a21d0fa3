from dataclasses import astuple

import pytest

from incipient.bearings import ROLLING_ELEMENT, Bearing
from incipient.errors import IncipientError


@pytest.mark.parametrize(
    ("text", "published"),
    [
        ("ZA-2115", (7.092, 8.908, 4.198, 0.443)),
        ("za2115", (7.092, 8.908, 4.198, 0.443)),
        ("6205", (3.585, 5.415, 2.357, 0.398)),
        ("9, 7.94, 39.04, 0", (3.585, 5.415, 2.357, 0.398)),
        ("FTF=0.398,BPFO=3.585,BPFI=5.415,BSF=2.357", (3.585, 5.415, 2.357, 0.398)),
    ],
)
def test_orders_are_the_published_ones(text, published):
    assert astuple(Bearing.parse(text)) == pytest.approx(published, abs=1e-3)


def test_a_damaged_element_strikes_twice_a_spin():
    assert Bearing.parse("6205").orders[ROLLING_ELEMENT] == pytest.approx(4.7135, abs=1e-3)


@pytest.mark.parametrize(
    "text",
    ["", "6206", "9,39,7.9,0", "9,7.9,39", "3.585,5.415,2.357,0.398", "bpfo=3", "9,nan,39,0"],
)
def test_an_unknown_or_impossible_bearing_is_refused(text):
    with pytest.raises(IncipientError, match="bearing"):
        Bearing.parse(text)
