"""tetro.validate, tetro.check and tetro.compare, on every kind of data that they take."""

import io
import os
import pickle

import pytest
from support import SUM, TEXT

import tetro


@pytest.fixture(params=["bytes", "bytearray", "strided", "text", "path", "file"])
def given(request, tmp_path):
    def as_path(data):
        path = tmp_path / str(len(os.listdir(tmp_path)))
        path.write_bytes(data)
        return path

    return {
        "bytes": bytes,
        "bytearray": bytearray,
        "strided": lambda data: memoryview(data[::-1])[::-1],
        "text": bytes.decode,
        "path": as_path,
        "file": io.BytesIO,
    }[request.param]


def test_validate(given):
    assert tetro.validate(given(TEXT)) == (4, 5)
    assert tetro.validate(given(b"1 4\r\n0 -1 0 0\r\n"), sides=(1, 4), cells=(-1, 0), crlf=True)
    with pytest.raises(tetro.DataError) as caught:
        tetro.validate(given(b"4 4\n1 1 1001 1\n"))
    assert (caught.value.line, caught.value.column) == (2, 5)
    with pytest.raises(tetro.DataError):
        tetro.validate(given(b""))


@pytest.mark.parametrize(
    ("output", "answer", "options", "outcome", "culprit"),
    [
        (f"{SUM}\n", None, {}, "accepted", None),
        (f" {SUM}", f"{SUM}\n", {}, "accepted", None),
        (f"{SUM + 1}\n", None, {}, "wrong_answer", "output"),
        ("", None, {}, "wrong_answer", "output"),
        (f"{SUM}.0\n", None, {}, "wrong_format", "output"),
        (f"{SUM}\n", "1\n", {}, "jury_fault", "answer"),
        (f"{SUM}\n", None, {"layout": "bare"}, "jury_fault", "input"),
        (f"{SUM}.0\n", None, {"rules": "kattis"}, "wrong_answer", "output"),
        (f"{SUM}.0\n", None, {"rules": "kattis", "absolute_tolerance": 0}, "accepted", None),
        (
            f"{SUM}.4",
            None,
            {"rules": "kattis", "absolute_tolerance": 0.1},
            "wrong_answer",
            "output",
        ),
        (f"{SUM}.4", None, {"rules": "kattis", "relative_tolerance": 0.1}, "accepted", None),
        (f" {SUM}\n", None, {"rules": "kattis", "exact_spaces": True}, "wrong_answer", "output"),
    ],
)
def test_check(given, output, answer, options, outcome, culprit):
    jury = answer and given(answer.encode())
    verdict = tetro.check(given(TEXT), given(output.encode()), jury, **options)
    assert (verdict.outcome, verdict.culprit) == (outcome, culprit)
    assert bool(verdict) == (outcome == "accepted")
    assert pickle.loads(pickle.dumps(verdict)) == verdict
    if outcome != "jury_fault":
        compared = tetro.compare(given(output.encode()), given(b"%d\n" % SUM), **options)
        assert (compared.outcome, compared.message) == (outcome, verdict.message)


@pytest.mark.parametrize(
    "judge",
    [
        lambda **options: tetro.check(TEXT, "1", **options),
        lambda **options: tetro.check(TEXT, "1", "2", **options),
        lambda **options: tetro.compare("1", str(SUM), **options),
        lambda **options: tetro.compare("1", f"{SUM}x", **options),
    ],
    ids=["wrong output", "wrong jury", "compared", "malformed jury"],
)
def test_only_the_detail_has_the_sum(judge):
    verdict, discreet = judge(), judge(discreet=True)
    assert str(SUM) in verdict.detail
    assert str(SUM) not in verdict.message + repr(verdict)
    assert discreet.detail == discreet.message == verdict.message


@pytest.mark.parametrize("answer", ["", " \n", "x", "#1 5"])
def test_compare_blames_an_answer_that_it_cannot_use(answer):
    verdict = tetro.compare("", answer)
    assert (verdict.outcome, verdict.culprit) == ("jury_fault", "answer")


def test_check_takes_the_keywords_that_a_refused_table_asks_for():
    table = "a,b\n1,0\n2,0\n3,0\n4,1\n"
    refused = tetro.check(table, "10", layout="bare")
    assert refused.outcome == "jury_fault"
    assert "all_cells=True" in refused.detail and "skip_cols=1" in refused.detail
    assert tetro.check(table, "10", layout="bare", all_cells=True)
    assert tetro.check(table, "1", layout="bare", skip_lines=1, skip_cols=1)


def test_output_that_names_a_file_is_not_opened(tmp_path):
    (tmp_path / "answer").write_text(f"{SUM}\n")
    assert not tetro.check(TEXT, str(tmp_path / "answer"))


class Reading:
    def __init__(self, read):
        self.read = read


def test_endless_input_gets_a_verdict():
    assert not tetro.check(TEXT, Reading(lambda size: (b"1 " * size)[:size]))
    with pytest.raises(tetro.DataError):
        tetro.validate(Reading(lambda size: b"\n" * size))


def test_an_exception_from_read_comes_out_as_itself():
    failing = Reading(lambda size: 1 / 0)
    for arguments in (failing, "1"), (TEXT, failing), (TEXT, "1", failing), (failing,) * 3:
        with pytest.raises(ZeroDivisionError):
            tetro.check(*arguments)
    with pytest.raises(ZeroDivisionError):
        tetro.validate(failing)


def test_a_file_that_changes(tmp_path):
    class Touching(io.FileIO):
        def read(self, size):
            os.utime(self.name, ns=(0, 1))
            return super().read(size)

    (tmp_path / "test").write_bytes(TEXT)
    with Touching(tmp_path / "test") as file, pytest.raises(OSError, match="changed"):
        tetro.validate(file)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: tetro.validate([[1]]), TypeError, "not list"),
        (lambda: tetro.validate(io.StringIO()), TypeError, "text mode"),
        (lambda: tetro.validate(Reading(lambda size: bytes(size + 1))), ValueError, "returned"),
        (lambda: tetro.validate(TEXT, sides=range(4, 9)), TypeError, "range"),
        (lambda: tetro.validate(TEXT, sides=(0, 9)), ValueError, "sides"),
        (lambda: tetro.validate(TEXT, cells=(9, 1)), ValueError, "cells"),
        (lambda: tetro.check(TEXT, SUM), TypeError, "output.*int"),
        (lambda: tetro.check(None, "1", "1"), TypeError, "input.*NoneType"),
        (lambda: tetro.compare("1", None), TypeError, "answer.*NoneType"),
        (lambda: tetro.compare("1", "1", exact_spaces=True), ValueError, "kattis"),
        (lambda: tetro.check(TEXT, "", rules="cms"), ValueError, "'cms'"),
        (lambda: tetro.check(TEXT, "", exact_spaces=True), ValueError, "kattis"),
        (lambda: tetro.check(TEXT, "", rules="kattis", relative_tolerance=-1), ValueError, "-1"),
    ],
)
def test_mistakes(call, error, message):
    with pytest.raises(error, match=message):
        call()
