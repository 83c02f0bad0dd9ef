import copy
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patience_app.game.trail import Trail

tuples = st.lists(st.integers(0, 2), max_size=6).map(tuple)


@given(tuples, tuples, st.slices(8), st.integers(-8, 8))
def test_a_trail_is_like_a_tuple(items, more, cut, at):
    trail = Trail(items)
    assert (tuple(trail), len(trail), hash(trail)) == (items, len(items), hash(items))
    assert tuple(trail[cut]) == items[cut]
    assert tuple(trail + more) == tuple(items + Trail(more)) == items + more
    assert (trail == more) == (more == trail) == (trail == Trail(more)) == (items == more)
    assert trail.plus(1) == trail.plus(1) != trail.plus(2)
    if -len(items) <= at < len(items):
        assert trail[at] == items[at]
    else:
        with pytest.raises(IndexError):
            trail[at]


def test_a_long_trail_can_be_compared_copied_and_freed():
    trail = Trail(range(200_000))
    assert trail == copy.deepcopy(trail) == pickle.loads(pickle.dumps(trail))
