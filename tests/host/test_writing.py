"""Files that hold members' words or a secret."""

import pytest

from bot.base.errors import InputError
from bot.files.writing import write_private


def test_a_write_that_fails_leaves_the_old_file_and_no_hidden_copy(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(1, "Operation not permitted")

    colleagues = tmp_path / "messages.csv"
    colleagues.write_text("last week's")
    monkeypatch.setattr("os.fchown", refuse)
    with pytest.raises(InputError, match="not permitted"):
        write_private(colleagues, "this week's")
    assert list(tmp_path.iterdir()) == [colleagues] and colleagues.read_text() == "last week's"
