"""What users get has one answer in a chain, whichever link is on the bench."""

from pybench import read_checkpoint
from tests.page.computers import Tab, content
from tests.page.test_chain_across_pages import copy_of, released, visit


def release_next(tab):
    tab.send("NextDevice")
    tab.adapt()
    tab.release()


def three_releases():
    tab = released()
    release_next(tab)
    release_next(tab)
    return tab


def answers(tab):
    exported = tab.send("ExportModel", role="active", form="json")
    assert read_checkpoint(content(exported)).digest == tab.bench["active"]["digest"]
    usable = tab.send("ExportUsableModel", form="py")
    return tab.bench["active"], tab.bench["roll_back_note"], exported, usable


def test_earlier_and_withdrawn_links_show_and_export_what_users_have():
    tab = three_releases()
    tab.send("RollBack")
    tab.send("RollBack")
    release_again = tab.bench["selection"]["receipt"]
    tab.send("Release", receipt=release_again)
    expected = answers(tab)
    assert expected[0]["name"] == "Release 4"
    for number in (1, 3):
        visit(tab, number)
        assert answers(tab) == expected


def test_roll_back_on_an_earlier_link_withdraws_one_release():
    tab = three_releases()
    visit(tab, 1)
    assert tab.send("NextAct")["kind"] != "roll back"
    tab.send("RollBack")
    assert tab.bench["active"]["name"] == "Release 2"


def test_roll_back_stops_at_each_release_of_one_link():
    tab = released()
    release_next(tab)
    second = tab.bench["active"]
    tab.send("Step")
    tab.release()
    assert "Users get Release 2" in tab.bench["roll_back_note"]
    tab.send("RollBack")
    assert tab.bench["active"] == second
    release_next(tab)
    other = Tab()
    assert other.open(tab.export())["findings"] == []
    for name in ("Release 2", "Release 1", "Baseline"):
        other.send("RollBack")
        assert other.bench["active"]["name"] == name


def test_an_end_of_support_outlasts_a_rollback():
    tab = released()
    tab.send("NextDevice")
    tab.send("EndSupport", device=0, reason="Recalled")
    assert "device 1 still ends" in tab.bench["roll_back_note"]
    tab.send("RollBack")
    assert "device 1" in tab.send("ShowChain")["ends_to_come"][0]
    tab.release()
    release_next(tab)
    receipt = tab.send("OpenReceipt", source=tab.bench["selection"]["receipt"])
    assert (receipt["notes"][-1].endswith("Recalled"), receipt["findings"]) == (True, [])
    assert tab.send("ShowChain")["ends_to_come"] == []
    assert Tab().open(tab.export())["findings"] == []


def test_a_release_on_an_earlier_link_names_what_it_withdraws():
    tab = three_releases()
    visit(tab, 1)
    tab.send("Step")
    tab.send("Freeze")
    assert "Release 2 and Release 3" in tab.bench["selection"]["warnings"][-1]


def test_roll_back_names_the_releases_of_a_merged_copy_that_go_with_it():
    tab = released()
    other = copy_of(tab)
    release_next(other)
    tab.send("NextDevice")
    tab.open(other.export())
    visit(tab, 2)
    assert "1 release of a merged" in tab.bench["roll_back_note"]


def test_a_tab_that_is_behind_does_not_withdraw_a_release_that_it_never_showed():
    tab = three_releases()
    behind = Tab(tab.computer, tab.stored)
    shown = behind.bench["active_release"]
    tab.send("RollBack", release=shown)
    assert "Another tab" in behind.refusal("RollBack", release=shown)
    assert behind.bench["active"]["name"] == "Release 2"
