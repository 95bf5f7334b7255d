"""Help, and what is said of mistakes."""

import json
import re

import pytest


@pytest.mark.parametrize("command", [[], ["classify"], ["models"], ["models", "export"], ["help"]])
def test_help_is_a_command_too(bocage, command):
    told = bocage("help", *command).stdout
    assert told == bocage(*command, "--help").stdout
    assert f"Usage: {' '.join(['bocage', *command])} [OPTIONS]" in told


@pytest.mark.parametrize("command", ["train", "classify", "evaluate", "search"])
def test_the_papers_methods_come_last(bocage, command):
    headings = re.findall(r"^(\S.*):$", bocage("help", command).stdout, re.MULTILINE)
    assert headings[1:3] == ["Options", "Common options"]
    assert headings[-2].startswith("The papers' methods, to reproduce")


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("clasify a.jpg", "There is no command 'clasify'. Did you mean 'classify'?"),
        ("trian", "Did you mean 'train'?"),
        ("eval", "Did you mean 'evaluate'?"),
        ("help serch", "Did you mean 'search'?"),
        ("models lsit", "There is no command 'models lsit'. Did you mean 'models list'?"),
        ("frobnicate", "There is no command 'frobnicate'.\nSee `bocage help`."),
        ("classify a.jpg --sort_into=b", "Did you mean --sort-into?\nSee `bocage help classify`."),
        ("check --csv", "There is no option --csv here."),
    ],
)
def test_a_slip_gets_a_suggestion(bocage, words, said):
    assert said in bocage(*words.split(), status=2).stderr


@pytest.mark.parametrize(
    "words",
    ["classify new.jpg", "search new.jpg", "duplicates", "images list", "models list"],
)
def test_a_mistyped_collection_is_said_not_to_exist(trained, words):
    done = trained(*words.split(), "--collection", "defualt", status=1)
    assert "there is no collection 'defualt' (did you mean 'default'?)" in done.stderr


def test_with_json_the_error_that_ends_a_command_is_json_too(bocage):
    done = bocage("images", "list", "--json", status=1)
    text, line = done.stderr.splitlines()

    assert done.stdout == ""
    assert json.loads(line) == {"error": text.removeprefix("bocage: "), "reason": "NO_DATABASE"}
