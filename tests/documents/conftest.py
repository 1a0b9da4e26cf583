import pytest

import nspdsl


@pytest.fixture
def read(tmp_path):
    """Saves text or bytes under a name, and reads that file."""

    def save_and_read(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return nspdsl.read_document(path, **options)

    return save_and_read


@pytest.fixture
def cells():
    """The rows of the Markdown tables in a text."""
    return lambda text: [
        [cell.strip() for cell in line[1:-1].split(" | ")]
        for line in text.splitlines()
        if line.startswith("| ") and not line.startswith("| ---")
    ]


@pytest.fixture
def values():
    return lambda text: [tag.value for tag in nspdsl.tag(text)]
