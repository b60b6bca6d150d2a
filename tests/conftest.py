import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

from cipherbench.flows.engine.toolchain import find_tool
from cipherbench.flows.tools.ghdl.finder import GHDL

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, as tests also wait for tools, servers and the browser."""
    return (yield) + ("PYTEST_XDIST_AUTO_NUM_WORKERS" not in os.environ)


def pytest_collection_finish():
    """The collector would go through all that the tests import, again and again, while the compiler works."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session", autouse=True)
def empty_cache(tmp_path_factory, request):
    """Tests run the tools themselves, whatever the user's cache holds. All workers share one."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if hasattr(request.config, "workerinput") else base) / "cache"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CIPHERBENCH_CACHE", str(folder))
        patch.delenv("CIPHERBENCH_DB", raising=False)
        yield


@pytest.fixture(scope="session")
def ghdl():
    """The path of a GHDL that passed the probe."""
    return find_tool(GHDL).command[0]


@pytest.fixture(scope="session")
def shared():
    """Independent vectors and reports that the project does not hold; for tests marked `shared`."""
    folder = Path(os.environ.get("CIPHERBENCH_SHARED", Path(__file__).parents[2] / "shared"))
    assert folder.is_dir(), f"{folder} is missing; set CIPHERBENCH_SHARED"
    return folder
