from datetime import datetime

import pytest

from pybench.importers.platforms import upload_of, uploads_among


@pytest.mark.parametrize(
    ("path", "account", "original", "feedback", "time"),
    [
        ("vargailka_4101_880_a_1_2.json", "4101", "a_1_2.json", "vargailka_4101_880_", None),
        ("in/li_LATE_7_880_w.zip/a/b.json", "7", "w.zip/a/b.json", "li_LATE_7_880_", None),
        ("LATE_anon_x9Kq2_880_a.json", "anon_x9Kq2", "a.json", "LATE_anon_x9Kq2_880_", None),
        ("anon_x9Kq2_880_a.json", "anon_x9Kq2", "a.json", "anon_x9Kq2_880_", None),
        ("李雷_12_text.html", "12", "text.html", "李雷_12_", None),
        ("I V_5_assignsubmission_file/a.json", "5", "a.json", "I V_5_assignsubmission_file/", None),
        ("I V_5_assignsubmission_file_/a", "5", "a", "I V_5_assignsubmission_file_/", None),
        (
            "I V_5_assignsubmission_file_a.json",
            "5",
            "a.json",
            "I V_5_assignsubmission_file_/",
            None,
        ),
        (
            "Lab/31-7 - A Al-Sa - Oct 9, 2027 912 PM/a - b.json",
            *("31", "a - b.json", "31-7 - A Al-Sa - Oct 9, 2027 912 PM/", (10, 9, 21, 12)),
        ),
        (
            "31-7 - A B- 9 October 2027 2112 - a.json",
            *("31", "a.json", "31-7 - A B- 9 October 2027 2112 - ", (10, 9, 21, 12)),
        ),
        ("31-7 - A B - 9 mei 2027 2112/a", "31", "a", "31-7 - A B - 9 mei 2027 2112/", None),
        ("L_3_iv_poging_2027-10-09-21-12-00_a.txt", "L_3_iv", "a.txt", "L_3_iv_", (10, 9, 21, 12)),
        ("L_3_iv_attempt_2027-10-09-21-12-00.txt", "L_3_iv", "", "L_3_iv_", (10, 9, 21, 12)),
    ],
)
def test_what_a_platform_says_in_a_name(path, account, original, feedback, time):
    upload = upload_of(path)
    assert (upload.uploader.id, upload.original) == (account, original)
    assert upload.feedback == f"{feedback}feedback.html"
    assert (upload.time, upload.late) == (time and datetime(2027, *time), "LATE" in path)


@pytest.mark.parametrize(
    "path", ["ana-Lab-3-submission.json", "lab_3_2_final.json", "a_2027_0301_b.json", "Zoë_12/a"]
)
def test_a_learners_own_name_for_a_file_is_no_platforms(path):
    assert upload_of(path) is None


@pytest.mark.parametrize(
    ("paths", "accounts"),
    [
        (["ash_3_7_a.json", "birch_4_12_a.json"], ["3", "4"]),
        (["ash_3_99_a.json", "birch_4_100_a.json"], ["3", "4"]),
        (["2027_41_9001_a.json", "birch_42_9002_a.json"], ["41", "42"]),
        (["lab_3_2_final.json", "birch_42_9002_a.json"], ["42"]),
        (["ana_3_1_lab.json", "ben_3_2_lab.json"], []),
        (["lab_3_1_ana.json", "lab_4_1_ben.json"], []),
    ],
)
def test_short_numbers_are_canvass_only_where_the_class_shows_it(paths, accounts):
    uploads = uploads_among(paths, lambda _: False)
    assert [upload.uploader.id for upload in uploads.values()] == accounts
