"""Runs the examples of docs/python.md, and checks that the page names the whole package."""

import doctest
import importlib.metadata
import re
import subprocess
from pathlib import Path

import tetro

PAGE = (Path(__file__).parents[2] / "docs/python.md").read_text()


def test_the_examples():
    (transcript,) = re.findall(r"```pycon\n(.*?)```", PAGE, re.DOTALL)
    for text in transcript, tetro.__doc__:
        example = doctest.DocTestParser().get_doctest(text, {}, "example", None, 0)
        failed, attempted = doctest.DocTestRunner().run(example)
        assert attempted and not failed


def test_every_public_name_is_in_the_manual():
    assert sorted(name for name in dir(tetro) if name[0] != "_") == sorted(tetro.__all__)
    assert [name for name in tetro.__all__ if f"`{name}" not in PAGE] == []


def test_there_is_one_version():
    tool = subprocess.check_output(["tetro", "--version"], text=True).split()[1]
    assert tetro.__version__ == importlib.metadata.version("tetro") == tool
