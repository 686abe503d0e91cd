import re

import pytest
from pages import PAGES, ROOT, refreshed

import minineuron as mn

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


@each_page
def test_outputs_line_links_and_pictures_are_current(page):
    for path, text in refreshed(page).items():
        assert path.read_text("utf-8") == text, "if the change is meant, run python tests/pages.py"


@each_page
def test_links_lead_somewhere_and_no_snippet_goes_unrun(page):
    text = page.read_text("utf-8")
    for target in re.findall(r"\]\((?!https:)([^)#]+)", text):
        assert (page.parent / target).exists(), target
    assert "```python" not in text


def test_the_reference_has_every_public_name():
    reference = (ROOT / "docs" / "library.md").read_text("utf-8")
    assert [name for name in [*mn.__all__, *mn.plot.__all__] if name not in reference] == []


@pytest.mark.parametrize("command", ["train", "predict", "explain", "export"])
def test_the_reference_has_every_option(command, capsys, cli):
    with pytest.raises(SystemExit):
        cli(command, "--help")
    options = set(re.findall(r"--[a-z-]+[a-z]", capsys.readouterr().out))
    reference = (ROOT / "docs" / "command-line.md").read_text("utf-8")
    assert [option for option in options if option not in reference] == []
