import pytest
from click.testing import CliRunner

from gridbreach.cli import main


@pytest.fixture
def gridbreach():
    """Run the command in this process, with `text` on its standard input."""

    def run(*arguments, text=None):
        return CliRunner().invoke(main, list(map(str, arguments)), input=text, env={"COLUMNS": "100"})

    return run
