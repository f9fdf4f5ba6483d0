import math
from decimal import Decimal

import pytest
from msgspec.structs import replace

from pybench import BenchError
from pybench.decision.contract_wording import describe_contract, explain_contract
from pybench.decision.contracts import CaseColumns, Contract, Improve, Keep
from pybench.decision.gate import judge, limits_in
from pybench.decision.versioning import admit


def contract(rise=0.2, fall="10%", metric="rmse", version=1, name="probe", **keep):
    return Contract(name, version, metric, (Keep("old", rise, **keep),), (Improve("new", fall),))


def judged(terms, old, new, flips=None):
    before, after = ({"old": old[at], "new": new[at]} for at in (0, 1))
    return judge(limits_in(terms), before, after, {"old": flips})[0]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"rise": -0.1}, "negative"),
        ({"fall": "-5%"}, "negative"),
        ({"rise": math.inf}, "too large"),
        ({"rise": math.nan}, "max_rise"),
        ({"rise": "a little"}, "max_rise"),
        ({"rise": None}, "max_rise"),
        ({"fall": "101%"}, "100%"),
        ({"ceiling": "5%"}, "ceiling"),
        ({"max_flips": 0.02}, "error-rate"),
        ({"max_flips": 2, "metric": "error-rate"}, "max_flips"),
        ({"rise": 2, "metric": "error-rate"}, "every case"),
        ({"metric": "accuracy"}, "metric"),
        ({"version": 0}, "version"),
        ({"name": " "}, "empty"),
        ({"name": "Adaptation-Release-v1"}, "built-in"),
    ],
)
def test_a_bad_term_is_named(fields, cause):
    with pytest.raises(BenchError, match=cause):
        contract(**fields)


def test_groups_are_named_once_and_have_cases():
    with pytest.raises(BenchError, match="twice"):
        replace(contract(), keep=(Keep("old", 1), Keep("old", 2)))
    with pytest.raises(BenchError, match="improve"):
        replace(contract(), improve=())
    with pytest.raises(BenchError, match=r"'new'.*'newer'"):
        contract().check_groups(["old", "newer"])
    with pytest.raises(BenchError, match="target"):
        CaseColumns("scanner", "digit", ("p0", "digit"))


def test_the_identity_is_of_the_content():
    keep = (Keep("a", 1), Keep("b", "5%"))
    one = replace(contract(), keep=keep)
    assert replace(one, keep=(Keep("b", "5,0 %"), Keep("a", 1.0))).identity == one.identity
    others = [
        contract(),
        contract(0.21),
        contract("0.2%"),
        contract(version=2),
        contract(ceiling=1),
    ]
    assert len({each.identity for each in others}) == len(others)


def test_a_share_is_inclusive_for_every_count_of_errors():
    terms = contract("10%", "10%", "error-rate")
    for cases in (30, 70, 347, 999):
        for wrong in range(10, cases - cases // 10, 10):
            was, up, down = wrong / cases, (wrong + wrong // 10) / cases, wrong * 9 // 10 / cases
            assert judged(terms, (was, up), (was, down)).eligible
            beyond = judged(terms, (was, up + 1e-11), (was, down + 1e-11))
            assert not any(each.passed for each in beyond)


@pytest.mark.parametrize("power", [-100, -15, -12, -6, 0, 3, 9, 18, 100])
def test_a_verdict_does_not_depend_on_the_unit(power):
    def size(number):
        return float(f"{number}e{power}")

    terms = contract(size(0.02), ceiling=size(0.14))
    assert judged(terms, (size(0.12), size(0.14)), (size(0.7), size(0.63))).eligible
    beyond = judged(terms, (size(0.12), size(0.1400001)), (size(0.7), size(0.6300001)))
    assert not any(each.passed for each in beyond)
    for line in explain_contract(beyond, "rmse").conditions:
        value, limit = Decimal(line.value), Decimal(line.limit)
        assert value < limit if line.relation == "<" else value > limit
        assert not line.minuend or Decimal(line.minuend) - Decimal(line.subtrahend) == value


def test_a_ceiling_or_flips_fail_retention_whatever_the_rise():
    terms = contract(0.02, metric="error-rate", ceiling=0.1, max_flips="2%")
    assert judged(terms, (0.09, 0.1), (0.6, 0.1), 7 / 350).eligible
    for old, flips, kind in (((0.11, 0.11), 0, "ceiling"), ((0.05, 0.05), 8 / 350, "max_flips")):
        found = judged(terms, old, (0.6, 0.1), flips)
        assert [each.limit.kind for each in found if not each.passed] == [kind]
        assert not found.verdict.eligible
        assert kind.removeprefix("max_") in explain_contract(found, "error-rate").reason
    assert not explain_contract(judged(terms, (0, math.nan), (1, 0), 0), "error-rate").eligible


def test_the_wording_is_in_the_users_units():
    terms = contract(0.098)
    verdict = explain_contract(judged(terms, (0.1412, 0.1729), (7.68, 0.3961)), "rmse", "mV")
    assert verdict.retention.sentence.startswith("old: 0.141 → 0.173 mV")
    assert (verdict.retention.limit, verdict.improvement.limit) == ("0.098", "0.768")
    assert "0.098 mV" in describe_contract(terms, "mV")[0]


def test_a_shown_number_has_no_digit_that_was_rounded_away():
    found = judged(contract(5e18), (1.703e15, 3.990e16), (0.09995, 0.01426))
    kept, gain = explain_contract(found, "mse").conditions
    assert (kept.subtrahend, kept.minuend) == ("1.70e+15", "3.990e+16")
    assert float(gain.limit) == pytest.approx(0.009995, abs=5e-6)


def test_a_new_version_records_its_reason_and_what_changed():
    first = admit(contract(), [])
    second = admit(contract(0.5, version=2), [first], " noisy probe ", 7)
    (change,) = second.changes
    assert (change.version, change.reason, change.results_seen) == (2, "noisy probe", 7)
    assert [text.split(" from ")[1] for text in change.differences] == ["0.2 to 0.5"]
    assert admit(contract(0.5, version=2), [first, second]) == second
    renamed = admit(contract(0.9, name="other"), [first, second], "again", 9)
    assert [each.results_seen for each in renamed.changes] == [7, 9]
    assert len(contract(version=3).history()) == 1


@pytest.mark.parametrize(
    ("later", "reason", "cause"),
    [
        (contract(0.3), "why", "other content"),
        (contract(), "why", "version = 3"),
        (contract(0.9, version=3), " ", "reason"),
        (contract(0.9, name="other"), "", "reason"),
    ],
)
def test_no_change_is_silent(later, reason, cause):
    with pytest.raises(BenchError, match=cause):
        admit(later, [contract(), contract(0.5, version=2)], reason, 1)
