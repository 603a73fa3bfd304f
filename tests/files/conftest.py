import pytest
from table_helpers import numbered, run, stopping_after


@pytest.fixture
def source(tmp_path):
    return numbered(tmp_path / "in.csv", 1000)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.csv"


@pytest.fixture
def unfinished(source, out):
    with pytest.raises(KeyboardInterrupt):
        run(source, out, stopping_after(600))
    return out.with_name("out.csv.parts")
