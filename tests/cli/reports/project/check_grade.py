import pytest
from grade import bonus, grade


@pytest.mark.parametrize("points", ["70", " 20", "+20"])
def test_grade(points):
    assert grade(int(points)) in "PF"


class TestBonus:
    def test_is_a_fifth(self):
        """Fails, so that the reports show a failure."""
        assert bonus(50) == 60


def test_nothing_measured():
    assert int("1") == 1
