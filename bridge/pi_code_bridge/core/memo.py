"""A method's answers, kept for as long as its object."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

Method = TypeVar("Method", bound=Callable[..., Any])


def cached_method(method: Method) -> Method:
    """For positional arguments. `cache(self.method)` would make a cycle, which keeps all that the object holds."""
    attribute = f"_answers_of_{method.__name__}"

    @wraps(method)
    def cached(self: object, *arguments: object) -> Any:
        try:
            return self.__dict__[attribute][arguments]
        except KeyError:
            answers = self.__dict__.setdefault(attribute, {})
        return answers.setdefault(arguments, method(self, *arguments))

    return cast(Method, cached)
