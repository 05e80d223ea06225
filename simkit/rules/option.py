"""What an option of the rules is, and how its value is read and checked."""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias, get_args, get_origin, get_type_hints

from simkit.errors import InputError
from simkit.inputs.messages import listed, quoted
from simkit.inputs.values import parse_boolean, parse_integer, parse_integers, parse_name

Value: TypeAlias = bool | int | str | tuple[int, ...]


@dataclass(frozen=True)
class Option:
    """An option's meaning and range. `options_of` adds its kind from the field's type."""

    meaning: str
    low: int = 0
    high: int = 10_000
    kind: type = int
    choices: tuple[str, ...] = ()

    @property
    def allowed(self) -> str:
        """The range in words."""
        if self.kind is bool:
            return "true or false"
        if self.kind is str:
            return listed(self.choices)
        span = f"{self.low:,} to {self.high:,}"
        return f"a list, each {span}" if self.kind is tuple else span

    def parse(self, value: object) -> Value:
        """The value in its own type, from that or from text."""
        if self.kind is bool:
            return parse_boolean(value)
        if self.kind is str:
            return parse_name(value, self.choices, "value")
        return parse_integers(value) if self.kind is tuple else parse_integer(value)

    def check(self, value: object) -> None:
        """Refuse a value of another type or out of range."""
        if type(value) is not self.kind or (self.choices and value not in self.choices):
            raise InputError(f"{quoted(value)} is not allowed ({self.allowed})")
        for number in value if isinstance(value, tuple) else [value]:
            if isinstance(number, int) and not self.low <= number <= self.high:
                raise InputError(f"{number:,} is out of range ({self.allowed})")


def options_of(struct: type) -> dict[str, Option]:
    """The fields of a class that are annotated with an `Option`, in their order."""
    options = {}
    for name, hint in get_type_hints(struct, include_extras=True).items():
        match get_args(hint):
            case kind, Option() as option if get_origin(kind) is Literal:
                options[name] = replace(option, kind=str, choices=get_args(kind))
            case kind, Option() as option:
                options[name] = replace(option, kind=get_origin(kind) or kind)
    return options


def value_text(value: Value) -> str:
    """A value as `--rule` takes it."""
    return str(list(value)) if isinstance(value, tuple) else str(value).lower()
