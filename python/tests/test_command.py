"""The `boardcount` command that pip installs."""

import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

SCRIPT_PATH = Path(sysconfig.get_path("scripts")) / "boardcount"


def run_script(*arguments, **options):
    return subprocess.run([SCRIPT_PATH, *arguments], capture_output=True, text=True, check=False, **options)


def test_script_prints_count():
    result = run_script("place", "king", "9x9", "-k", "10")
    assert (result.returncode, result.stdout, result.stderr) == (0, "17143061738\n", "")


def test_script_reads_standard_input():
    assert run_script("judge", "kings", input="3 2\n").stdout == "16\n"


def test_script_reports_invalid_input_with_exit_code_2():
    result = run_script("place", "knigth", "8")
    assert result.returncode == 2
    assert "'knight'" in result.stderr


def test_script_writes_png(tmp_path):
    png_path = tmp_path / "queens.png"
    assert run_script("sample", "queen", "6", "-k", "6", "--picture", png_path).returncode == 0
    assert png_path.read_bytes().startswith(b"\x89PNG")


def test_module_runs_under_the_command_name():
    output = subprocess.check_output([sys.executable, "-m", "boardcount", "--help"], text=True)
    assert "Usage: boardcount" in output


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_sigint_terminates_script():
    with subprocess.Popen(
        [SCRIPT_PATH, "place", "king", "n", "--total", "-n", "1..40"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A background job inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert process.stdout.readline().split() == ["1", "2"]
        process.send_signal(signal.SIGINT)
        _, error_text = process.communicate()
    assert (process.returncode, error_text) == (-signal.SIGINT, "error: interrupted\n")
