import functools

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from pybench.studio.audit import audit, compare
from pybench.studio.manifest import Manifest, StudioPlan
from tests.studio.solutions import LOOPS, manifest_of

quick = settings(max_examples=20)


@functools.cache
def honest():
    return manifest_of(LOOPS, StudioPlan(seeds=2, updates=5))


@quick
@given(st.lists(st.integers(0, 5), max_size=9) | st.permutations(range(6)))
def test_only_every_row_once_is_accepted_in_whatever_order(picks):
    manifest = replace(honest(), rows=tuple(honest().rows[pick] for pick in picks))
    whole = sorted(picks) == list(range(6))
    assert (audit(manifest) == []) == whole
    assert compare(honest(), manifest).reproduced == whole


@quick
@given(
    st.integers(0, 5),
    st.tuples(st.sampled_from(["baseline", "candidate"]), st.sampled_from(["old_mse", "new_mse"]))
    | st.tuples(st.just("parameters"), st.integers(0, 12)),
    st.floats(1e-7, 1),
)
def test_any_edited_number_is_found(row, place, change):
    fields = msgspec.json.decode(msgspec.json.encode(honest()))
    fields["rows"][row][place[0]][place[1]] += change
    edited = msgspec.convert(fields, Manifest)
    assert [fault.kind for fault in compare(edited, honest()).faults] == ["differs"]
    if place[0] != "parameters":
        assert [fault.kind for fault in audit(edited)] == ["differs"]
