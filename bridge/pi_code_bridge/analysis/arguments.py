"""Whether a call's arguments suit a function's parameters, and which goes to which."""

from typing import Literal, NamedTuple

from ..core.usage import Argument, Call, Parameter, Signature


class Misfit(NamedTuple):
    kind: Literal["too_many", "unknown_keyword", "given_twice", "missing"]
    name: str = ""


class Assignment(NamedTuple):
    given: list[tuple[Argument, Parameter | None]]  # None for a spread, and for what no parameter takes
    misfit: Misfit | None


def assign(call: Call, signature: Signature, passes_receiver: bool = False) -> Assignment:
    """With `passes_receiver` the first argument is the receiver, as in `Base.save(self)`."""
    parameters = [one for one in signature.parameters if passes_receiver or one.kind != "receiver"]
    by_position = [one for one in parameters if one.kind in ("receiver", "positional", "either")]
    by_keyword = {one.name: one for one in parameters if one.kind in ("either", "keyword")}
    rest = {one.kind: one for one in parameters if one.kind in ("rest", "keywords")}
    spreads = {"positional" if argument.may_expand else argument.spread for argument in call.arguments}
    given: list[tuple[Argument, Parameter | None]] = []
    misfits, filled, position = [], set(), 0
    for argument in call.arguments:
        parameter = None
        if argument.keyword:
            parameter = by_keyword.get(argument.keyword) or rest.get("keywords")
            if not parameter:
                misfits.append(Misfit("unknown_keyword", argument.keyword))
            elif parameter in filled and parameter.kind != "keywords" and "positional" not in spreads:
                misfits.append(Misfit("given_twice", argument.keyword))
        elif not argument.spread:
            parameter = by_position[position] if position < len(by_position) else rest.get("rest")
            position += 1
            if not parameter:
                misfits.append(Misfit("too_many"))
        given.append((argument, parameter))
        filled.add(parameter)
    for one in parameters:
        in_spread = ("positional" in spreads and one in by_position) or (
            "keywords" in spreads and one.name in by_keyword
        )
        if not (one in filled or one.optional or one.kind in rest or in_spread):
            misfits.append(Misfit("missing", one.name))
    return Assignment(given, misfits[0] if misfits else None)


def fits(call: Call, signature: Signature, takes_extra: bool = False) -> bool:
    """Where nothing is known of the receiver, which may be an instance or its class."""
    misfit = assign(call, signature).misfit
    if call.argument_list is None or not misfit or (takes_extra and misfit.kind == "too_many"):
        return True
    has_receiver = any(parameter.kind == "receiver" for parameter in signature.parameters)
    names_a_type = bool(call.receiver) and call.receiver[-1][:1].isupper()
    return has_receiver and names_a_type and not assign(call, signature, passes_receiver=True).misfit
