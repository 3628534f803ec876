"""Two thousand mixed calls, eight at a time, while files change and processes die."""

import random
from contextlib import suppress

import psutil

from support.files import commit_all, git, write_files
from support.pi import survivors, wait_until

BATCHES, WIDTH, USERS = 250, 8, 12
ON_DEMAND = ("code_find", "semantic_grep", "code_impact", "code_nav_trace")
PADDING = "".join(f"def filler{n}():\n" + "    print(1, 2, 3)\n" * 25 for n in range(9))

RATES, BILL = "def rate(net):\n    return net * 2\n", "from rates import rate\n\nrate(1)\n"
UNCHANGED = {"rates.py": RATES, "bill.py": BILL, "spare.py": "def kept(): ...\ndef idle(): ...\n"}
# Each with the files as it must leave them.
WRITES = [
    (
        {"operation": "rename", "target": "rate", "to": "fee"},
        {"rates.py": RATES.replace("rate(", "fee("), "bill.py": "from rates import fee\n\nfee(1)\n"},
    ),
    (
        {"operation": "signature", "target": "rate", "to": "net, year", "values": ["year=5"]},
        {"rates.py": RATES.replace("(net)", "(net, year)"), "bill.py": BILL.replace("(1)", "(1, 5)")},
    ),
    (
        {"operation": "move", "target": "rates.py", "to": "fees.py"},
        {"rates.py": None, "fees.py": RATES, "bill.py": BILL.replace("rates", "fees")},
    ),
    ({"operation": "delete", "target": "idle"}, {"spare.py": "def kept(): ...\n"}),
    (
        {"operation": "extract", "target": "rates.py:2:12-2:19", "to": "gross"},
        {"rates.py": "def rate(net):\n    gross = net * 2\n    return gross\n"},
    ),
    ({"operation": "rewrite", "target": "rate($A)", "to": "rate(-$A)"}, {"bill.py": BILL.replace("(1)", "(-1)")}),
]


def drawn_files(draw, names):
    """Each file calls `tax` on some of its lines, and may hold one type error."""
    texts = {"lib.py": "\n" * draw.randrange(5) + "def tax(price: int) -> int:\n    return price\n" + PADDING}
    for user in range(USERS):
        lines = draw.choices(["tax(1)", "pass  # tax", "print(2)"], k=5) + ["bad: int = ''"] * (draw.random() < 0.5)
        texts[f"user{user}.py"] = "import lib\n" + "".join(f"{line}\n" for line in lines).replace("tax(", "lib.tax(")
    return {name: texts[name] for name in names or texts}


def questions(project, draw):
    """`(tool, args, the right places)`, from the disk as it is now."""

    def places(text, pattern="*.py"):
        files = project.glob(pattern)
        return {f"{f.name}:{n}" for f in files for n, line in enumerate(f.read_text().split("\n"), 1) if text in line}

    user = f"user{draw.randrange(USERS)}.py"
    callers = places("lib.tax(")
    first_calls = {
        min(at for at in callers if at.startswith(file)) for file in {at.split(":")[0] + ":" for at in callers}
    }
    change = {"target": "tax", "preview": True}
    return [
        ("code_change", change | {"operation": "rename", "to": "levy"}, first_calls | places("def tax")),
        (
            "code_change",
            change | {"operation": "signature", "to": "price: int, rate: int", "values": ["rate=2"]},
            first_calls | places("def tax"),
        ),
        ("code_health", {"scope": user}, places("bad:", user)),
        ("code_impact", {"targetId": "tax", "maxResults": 99}, first_calls),
        ("code_nav_trace", {"symbol": "tax", "direction": "down"}, set()),
        ("code_nav_find_references", {"symbol": "tax", "limit": 99}, callers),
        ("lsp", {"operation": "diagnostics", "filePath": user}, places("bad:", user)),
        ("code_nav_get_symbol", {"symbol": "tax"}, places("def tax")),
        ("code_find", {"query": "tax", "mode": "ast", "kind": "call", "maxResults": 99}, callers),
        ("semantic_grep", {"pattern": "bad:"}, places("bad:")),
        ("read", {"path": "lib.py", "symbol": "tax"}, places("def tax")),
        ("read", {"path": "lib.py"}, places("def ", "lib.py")),
        ("semantic_query", {"query": "tax"}, None),
    ]


def change_files(project, draw):
    match draw.choice(["edit", "edit", "delete", "branch", "nothing"]):
        case "edit":
            write_files(project, drawn_files(draw, ["lib.py", f"user{draw.randrange(USERS)}.py"]))
        case "delete":
            extra = project / "extra.py"
            extra.unlink() if extra.exists() else extra.write_text("import lib\nlib.tax(3)\n")
        case "branch":
            git(project, "checkout", "-qf", draw.choice(["one", "two"]))


def drawn_write(project, draw):
    """The question, and a function that tells whether `all` or `none` of it is on disk."""
    args, changed = draw.choice(WRITES)
    (project / "fees.py").unlink(missing_ok=True)
    write_files(project, UNCHANGED)
    before = dict.fromkeys(changed) | UNCHANGED

    def outcome():
        now = dict.fromkeys(before)
        for name in now:
            with suppress(FileNotFoundError):
                now[name] = (project / name).read_text()
        return "all" if now == before | changed else "none" if now == before else None

    return ("code_change", args, None), outcome


def inject(session, fault):
    if fault == "abort":
        return session.rpc("abort")
    victims = [session.worker()] if fault == "worker" else session.worker().children()
    for victim in victims:
        with suppress(psutil.NoSuchProcess):
            victim.kill()
    return wait_until(lambda: not survivors(victims))


def test_no_answer_is_stale_or_wrong_and_nothing_grows(pi, project):
    draw = random.Random(7)
    for branch in ("one", "two"):
        write_files(project, drawn_files(draw, None) | {"pyproject.toml": ""})
        commit_all(project)
        git(project, "checkout", "-qb", branch + "-draft")
        git(project, "branch", branch)
    session = pi()
    session.activate(*ON_DEMAND)
    # Deaths come early and within the ration, so that the rest shows one worker's footprint.
    faults = {10: "server", 20: "worker", 30: "server", 40: "worker", 50: "server", 60: "worker", 70: "server"}
    faults |= dict.fromkeys(range(5, BATCHES, 10), "abort")
    footprints = []
    for batch in range(BATCHES):
        change_files(project, draw)
        # pi runs a message with a change in it one call at a time, so two messages in three have none.
        writes = batch % 3 == 0
        asked = draw.choices([one for one in questions(project, draw) if writes or one[0] != "code_change"], k=WIDTH)
        if writes:
            asked[draw.randrange(WIDTH)], outcome = drawn_write(project, draw)
        ticket = session.begin(*(question[:2] for question in asked))
        if fault := faults.get(batch):
            session.wait_for(lambda event: event["type"] == "tool_execution_start", ticket[0])
            inject(session, fault)
        for (tool, args, right), call in zip(asked, session.finish(ticket), strict=True):
            answer = call.answer
            if fault and (answer.isError or not answer.details or answer.status != "complete"):
                continue
            assert (answer.isError, answer.status) == (False, "complete"), (batch, tool, args, answer.text)
            assert right is None or set(answer.places) == right, (batch, tool, args, answer.text)
        if writes:
            assert wait_until(outcome) if fault else outcome() == "all", (batch, asked)
        if batch % 50 == 49:
            # Back to the first message: a switch of pi's branch, which also keeps the requests short.
            session.rpc("prompt", message="/test-tree " + session.rpc("get_fork_messages")["messages"][0]["entryId"])
            session.activate(*ON_DEMAND)
            footprints.append((session.worker().memory_info().rss >> 20, session.worker().num_fds()))
    (memory_before, descriptors_before), (memory, descriptors) = footprints[2], footprints[-1]
    assert memory <= memory_before + 5
    assert descriptors <= descriptors_before + 1
    assert len(session.descendants()) == 2
