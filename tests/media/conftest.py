import pytest

from desktop_cir.media import decode


@pytest.fixture
def read(tmp_path):
    """Decode bytes by way of a file."""

    def write_and_decode(content, name="picture", **options):
        path = tmp_path / name
        path.write_bytes(content)
        return decode(path, **options)

    return write_and_decode
