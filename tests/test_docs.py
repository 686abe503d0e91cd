import re

import pytest
from pages import PAGES, refreshed

import minineuron as mn
from minineuron.cli import COMMANDS

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


@each_page
def test_outputs_line_links_and_pictures_are_current(page):
    for path, text in refreshed(page).items():
        assert path.read_text("utf-8") == text, "if the change is meant, run python tests/pages.py"


@each_page
def test_links_lead_somewhere_and_no_snippet_goes_unrun(page):
    text = page.read_text("utf-8")
    prose = re.sub(r"```.*?```", "", text, flags=re.DOTALL)
    for target in re.findall(r"\]\((?!https:)([^)#]+)", prose):
        assert (page.parent / target).exists(), target
    assert "```python\n" not in text


REFERENCE = [page.read_text("utf-8") for page in PAGES if page.parent.name == "docs"]
CODE = " ".join(  # what stands between backticks, outside the snippets
    span
    for text in REFERENCE
    for span in re.findall(r"`([^`]+)`", re.sub(r"```.*?```", "", text, flags=re.DOTALL))
)


def test_the_reference_has_every_public_name():
    names = {*mn.__all__, *mn.plot.__all__, *mn.explain.__all__}
    assert names - set(re.findall(r"\w+", CODE)) == set()


@pytest.mark.parametrize("command", COMMANDS)
def test_the_reference_has_every_option(command, capsys, cli):
    with pytest.raises(SystemExit):
        cli(command, "--help")
    options = set(re.findall(r"--[a-z-]+[a-z]", capsys.readouterr().out))
    assert options - set(re.findall(r"--[a-z-]+[a-z]", CODE)) == set()
