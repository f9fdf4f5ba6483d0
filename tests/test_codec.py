import copy
import pickle

import msgspec
import pytest

from pybench import BenchError, Recipe, Scenario
from pybench.codec import Decoder, encode, tables_of

TABLE = Scenario.named("copper-v1").table
RECIPE = Recipe(scenario=Scenario.of(TABLE))


def test_a_record_names_its_table_and_gets_the_rows_back():
    text = encode(RECIPE)
    assert len(text) < 500
    again = Decoder(tables_of(RECIPE)).decode(text, Recipe)
    assert (again, again.scenario.table) == (RECIPE, TABLE)


def test_a_scenario_without_its_rows_is_not_equal_to_the_one_with_them():
    claim = Decoder().decode(encode(RECIPE.scenario), Scenario)
    assert (claim != RECIPE.scenario, claim.has_data) == (True, False)
    assert claim.key == RECIPE.scenario.key
    with pytest.raises(BenchError, match="not here"):
        claim.training_examples("old")


def test_plain_json_cannot_drop_the_rows_silently():
    with pytest.raises(TypeError):
        msgspec.json.encode(RECIPE)
    with pytest.raises(msgspec.ValidationError):
        msgspec.json.decode(encode(RECIPE), type=Recipe)


@pytest.mark.parametrize("order", [1, -1])
def test_the_copy_with_sealed_rows_is_used(order):
    decoder = Decoder([TABLE, TABLE.withholding_sealed()][::order])
    assert decoder.decode(encode(RECIPE), Recipe).scenario.table == TABLE


def test_a_copy_keeps_its_rows():
    for again in (copy.deepcopy(RECIPE), pickle.loads(pickle.dumps(RECIPE))):
        assert (again, again.scenario.table) == (RECIPE, TABLE)


@pytest.mark.parametrize("data", ['{"identity": "x"}', "{}", "7"])
def test_a_bad_identity_names_its_field(data):
    with pytest.raises(msgspec.ValidationError, match=r"\$\.data"):
        Decoder().decode(f'{{"name": "table-v1", "data": {data}}}', Scenario)
