import pytest

import cipherbench
from tests import command_line


def test_the_functions_return_what_the_commands_print(tmp_path):
    db = tmp_path / "results.sqlite"

    def printed(*args):
        return command_line.cipherbench(*args, "--format", "json", cwd=tmp_path).json

    assert cipherbench.verify("ascon128a", method="rtl") == printed("verify", "ascon128a", "--method", "rtl")
    runs = cipherbench.run("ascon128a", target="ecp5-estimate", db=db, workspace=tmp_path)
    assert [(run["method"], run["status"]) for run in runs] == [("rtl", "passed"), ("hls", "passed")]
    assert runs == printed("run", "ascon128a", "--target", "ecp5-estimate", "--db", db)
    assert cipherbench.rank(db=str(db), sets="caesar") == printed("rank", "--db", db)
    assert cipherbench.correlate(db=db) == printed("correlate", "--db", db)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: cipherbench.verify("acron"), cipherbench.InputError, "did you mean 'acorn'"),
        (lambda: cipherbench.run("acorn", method="vhdl"), cipherbench.InputError, "unknown method"),
        (lambda: cipherbench.run("acorn", seeds=0), cipherbench.InputError, "at least 1"),
        (lambda: cipherbench.verify("acorn", jobs=-1), cipherbench.InputError, "jobs must be at least 1"),
        (lambda: cipherbench.rank(metric="thruput"), cipherbench.InputError, "did you mean 'throughput'"),
        (lambda: cipherbench.rank(db="nowhere.sqlite"), cipherbench.ResultsError, "nowhere.sqlite"),
    ],
)
def test_bad_input_raises_a_public_error(call, error, message):
    with pytest.raises(error, match=message):
        call()
