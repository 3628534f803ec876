import subprocess
import sys

from support.refactors import change, contents


def moved(tools, target, to, **more):
    """Makes the move, and gives each file that is new or has other content, in the form of marked-up source."""
    before = contents(tools.cwd)
    answer = change(tools, "move", target, to, **more)
    assert (answer.status, answer.details["written"]) == ("complete", True), answer.text
    after = contents(tools.cwd)
    return "".join(f"--- {path}\n{data.decode()}" for path, data in sorted(after.items()) if before.get(path) != data)


def blocked(tools, target, to, **more):
    before = contents(tools.cwd)
    answer = change(tools, "move", target, to, **more)
    assert (answer.status, contents(tools.cwd)) == ("partial", before), answer.text
    return answer.text


def run(project, script):
    ran = subprocess.run([sys.executable, "-B", script], cwd=project, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout
