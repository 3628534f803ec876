"""The source that an answer of semantic_query carries."""

import re

import pytest
from inline_snapshot import snapshot

COOKIES = '''\
class Morsel:
    max_age = None


def quote(value):
    return repr(value)


def serialize_max_age(max_age):
\t"""A cookie's lifetime in seconds."""
\tif isinstance(max_age, timedelta):
\t\treturn max_age.seconds
\treturn max_age
'''
SYMPTOM = "cookie max_age given as timedelta loses its days"


def ask(tools, query):
    return tools.tool("semantic_query", query=query)


def shown(answer):
    return answer.details["items"][0].get("shownLines")


def steps(first, last):
    return "".join(f"    perform_step({number})\n" for number in range(first, last + 1))


def test_a_symptom_gets_the_exact_source_of_the_function_and_not_of_the_field(bridge):
    assert ask(bridge({"cookies.py": COOKIES}), SYMPTOM).text.partition("\n")[2] == snapshot('''\
1. cookies.py:9 function serialize_max_age [9-13]
[lines 9-13]
def serialize_max_age(max_age):
\t"""A cookie's lifetime in seconds."""
\tif isinstance(max_age, timedelta):
\t\treturn max_age.seconds
\treturn max_age\
''')


def test_a_second_likely_function_of_the_file_is_shown_too(bridge):
    both = "def {}_receipt(order):\n    return order.receipt.total\n\n\n"
    tools = bridge({"mail.py": both.format("print") + both.format("email")})
    assert ask(tools, "how is the total of a receipt found").text.partition("\n")[2] == snapshot("""\
1. mail.py:1 function print_receipt [1-2]
[lines 1-2]
def print_receipt(order):
    return order.receipt.total
in the same file: function email_receipt [5-6]
[lines 5-6]
def email_receipt(order):
    return order.receipt.total\
""")


@pytest.mark.parametrize(
    ("earlier", "args"),
    [
        ("semantic_query", {"query": "serialize_max_age"}),
        ("code_nav_get_symbol", {"symbol": "serialize_max_age"}),
        ("read", {"path": "cookies.py", "ranges": [{"offset": 1}]}),
    ],
)
def test_source_is_not_repeated_until_its_file_changes(bridge, earlier, args):
    tools = bridge({"cookies.py": COOKIES})
    tools.tool(earlier, **args)
    assert ask(tools, SYMPTOM).text.endswith("[9-13]\n[lines 9-13: shown before, and unchanged]")
    tools.write({"cookies.py": COOKIES.replace("max_age.seconds", "max_age.total_seconds()")})
    assert "\t\treturn max_age.total_seconds()\n" in ask(tools, SYMPTOM).text


def test_a_row_without_source_does_not_count_as_seen(bridge):
    tools = bridge({"cookies.py": COOKIES})
    ask(tools, "overview of cookies.py")
    assert "return max_age.seconds" in ask(tools, SYMPTOM).text


def test_code_outside_every_function_can_be_the_answer(bridge):
    script = f"def upload(path):\n    return path\n\n\nif True:\n{steps(6, 200)}    upload(archive, retries=0)\n"
    answer = ask(bridge({"deploy.py": script}), "the archive upload has no retries")
    assert (answer.places, shown(answer)) == (["deploy.py:201"], [[1, 21], [181, 201]])


def test_a_long_docstring_gives_way_to_the_code(bridge):
    doc = '    """\n' + "    It cuts a text short, as this long line goes on to explain.\n" * 50 + '    """\n'
    answer = ask(bridge({"text.py": f"def truncate(text):\n{doc}    return text[:9]\n"}), "truncate")
    assert answer.text.endswith("[lines 1-1]\ndef truncate(text):\n[lines 54-54]\n    return text[:9]")


@pytest.mark.parametrize(
    "query", ['Boom\n  File "/x/app/long.py", line 300, in run', "the refund is negative in run", "app/long.py:300"]
)
def test_of_a_long_function_the_header_and_the_lines_that_matter_are_shown(bridge, query):
    text = f"def run(\n    order,\n):\n{steps(4, 299)}    refund = negative(order)\n{steps(301, 600)}"
    answer = ask(bridge({"app/long.py": text}), query)
    assert shown(answer) == [[1, 3], [280, 320]]
    assert "\n    perform_step(299)\n    refund = negative(order)\n" in answer.text


def test_the_same_lines_are_shown_with_a_bom_and_crlf(bridge):
    text = f"def run():\n{steps(2, 400)}"
    tools = bridge({"long.py": text})
    clean = shown(ask(tools, "run"))
    tools.write({"long.py": "\ufeff" + text.replace("\n", "\r\n")})
    assert shown(ask(tools, "run")) == clean
    assert re.search(r"\]\ndef run\(\):\r\n", ask(bridge({}), "long.py:1").text)


def test_a_line_too_long_to_show_whole_is_not_offered_as_source(bridge):
    answer = ask(bridge({"table.py": f"PRIMES = {list(range(600))}\n"}), "table.py:1")
    assert (shown(answer), answer.text[-1]) == (None, "…")
