"""Validates the types of the arguments that several verbs share. The native module validates their combination."""

from __future__ import annotations

import inspect
import numbers
import operator
import secrets
import warnings
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from typing import Any, Literal, SupportsIndex, TypedDict, Union

from ._plain import OptionValues, Resources

Square = Union[str, Iterable[SupportsIndex]]
IntegerLike = Union[SupportsIndex, float]


class RunOptions(TypedDict, total=False):
    threads: int | None
    memory: int | str | None
    progress: Callable[[float], object] | None


class Options(RunOptions, total=False):
    cylinder: bool
    torus: bool
    holes: bool
    directed: bool | None
    symmetrize: bool
    vertices: range | Literal["named"] | None
    repeated_edges: Literal["keep", "merge"] | None
    unweighted: bool


def emit_warning(message: str) -> None:
    """Emits `message` as a warning attributed to the first caller outside this package."""
    frame, stack_level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, stack_level = frame.f_back, stack_level + 1
    warnings.warn(message, stacklevel=stack_level)


def parse_resources(options: Mapping[str, Any], options_type: type = Options) -> Resources:
    if unknown_names := options.keys() - options_type.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown_names)!r}")
    threads, memory = options.get("threads"), options.get("memory")
    if not (options.get("progress") is None or callable(options["progress"])):
        raise ValueError(f"progress is {options['progress']!r}; expected a function of one number, such as print")
    option_values: OptionValues = {
        "threads": None if threads is None else parse_integer(threads, "threads", min_value=1),
        "memory": memory if memory is None or isinstance(memory, str) else parse_integer(memory, "memory", min_value=1),
    }
    return Resources(option_values, options.get("progress"), emit_warning)


def is_boolean(value: Any) -> bool:
    return isinstance(value, bool) or getattr(getattr(value, "dtype", None), "kind", "") == "b"


def parse_flag(value: Any, name: str) -> bool:
    if value is not None and not (is_boolean(value) and getattr(value, "ndim", 0) == 0):
        raise ValueError(f"{name} is {value!r}; expected True or False")
    return bool(value)


def parse_integer(value: Any, name: str, min_value: int = 0) -> int:
    """Converts `value` to an int from `min_value` to 2^64-1.

    A float is accepted only below 2^53, where it is exact: 1e9 + 7 is, but 1e18 + 1 is not.
    """
    if isinstance(value, float) and value.is_integer():
        if abs(value) >= 2**53:
            raise ValueError(f"{name} is {value!r}, a float too large to be exact; write an integer, such as 10**18")
        value = int(value)
    if is_boolean(value) or not hasattr(value, "__index__") or getattr(value, "ndim", 0) > 0:
        raise ValueError(f"{name} is {value!r}; expected one whole number")
    if not min_value <= (number := operator.index(value)) < 2**64:
        # Python refuses to format an integer of over 4,300 digits.
        value_text = str(number) if number.bit_length() <= 128 else f"an integer of {number.bit_length()} bits"
        raise ValueError(f"{name} is {value_text}; expected an integer from {min_value} to 2^64-1")
    return number


def parse_modulus(value: IntegerLike | None) -> int | None:
    return None if value is None else parse_integer(value, "mod", min_value=1)


def format_number(value: Any, name: str) -> str | None:
    """Formats `value` for the native module. A float becomes its shortest round-trip decimal."""
    if is_boolean(value) or not (value is None or isinstance(value, (numbers.Real, Decimal, str))):
        raise ValueError(f"{name} is {value!r}; expected a number")
    return None if value is None else str(value)


def format_square(value: Square | None, name: str) -> str | None:
    if value is None or isinstance(value, str):
        return value and value.lower()
    try:
        row, col = value
        return f"{operator.index(row)},{operator.index(col)}"
    except (TypeError, ValueError):
        raise ValueError(f"{name} is {value!r}; expected (row, col), or chess notation such as 'a1'") from None


def check_not_index_arrays(value: Any, name: str) -> None:
    """Rejects a tuple of arrays: each may be one item or, as `numpy.nonzero` returns them, one axis."""
    if isinstance(value, tuple) and len(value) in (2, 3):
        if all(getattr(item, "ndim", 0) == 1 and not is_boolean(item) for item in value):
            raise ValueError(
                f"{name} is a tuple of arrays, which may be its rows or its columns; "
                "give numpy.column_stack(arrays) if each array is an axis, or else numpy.array(arrays)"
            )


def matches_keyword(value: object, keyword: str) -> bool:
    return isinstance(value, str) and value.lower() == keyword


def parse_keyword_or_integer(keywords: list[str], value: Any, name: str) -> int | str:
    for keyword in keywords:
        if matches_keyword(value, keyword):
            return keyword
    return parse_integer(value, name)


def resolve_seed(value: Any) -> int:
    return secrets.randbits(64) if value is None else parse_integer(value, "seed")
