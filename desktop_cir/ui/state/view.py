"""Which part of the library is shown, and in what order."""

import re
from pathlib import Path
from typing import Literal, NamedTuple, Self, cast

from desktop_cir.errors import CirError
from desktop_cir.library.conditions import Condition
from desktop_cir.search.request import Request

ScopeKind = Literal["folder", "collection", "tag"]
SCOPE = re.compile(r'(folder|collection|tag)="(.+)"', re.DOTALL)
CURATED = re.compile(r"\s*(tag|collection|rating)\s*[=!<>]", re.IGNORECASE)


class Scope(NamedTuple):
    """What is chosen in the sidebar."""

    kind: ScopeKind
    name: str

    @classmethod
    def of_folder(cls, folder: Path) -> Self:
        return cls("folder", str(folder))

    @property
    def condition(self) -> str:
        return f'{self.kind}="{self.name}"'  # The quotes keep spaces at the end of a name.

    @property
    def title(self) -> str:
        return (Path(self.name).name or self.name) if self.kind == "folder" else self.name


class View(NamedTuple):
    scope: Scope | None = None
    filters: tuple[str, ...] = ()
    sort: str = ""

    @classmethod
    def of(cls, request: Request) -> Self:
        if request.where and (match := SCOPE.fullmatch(request.where[0])):
            scope = Scope(cast(ScopeKind, match[1]), match[2])
            return cls(scope, request.where[1:], request.sort)
        return cls(None, request.where, request.sort)

    @property
    def where(self) -> tuple[str, ...]:
        return (self.scope.condition, *self.filters) if self.scope else self.filters

    @property
    def collection(self) -> str | None:
        return self.scope.name if self.scope and self.scope.kind == "collection" else None

    @property
    def depends_on_curation(self) -> bool:
        return any(map(CURATED.match, self.where))

    def renamed(self, old: Scope, name: str | None) -> Self:
        """After a tag or a collection has got another name, or with None, has been deleted."""
        new = Scope(old.kind, name) if name else None
        filters = []
        for text in self.filters:
            if not (operator := _operator_on(old, text)):
                filters.append(text)
            elif new:
                filters.append(f'{new.kind}{operator}"{new.name}"')
        return self._replace(scope=new if self.scope == old else self.scope, filters=tuple(filters))


def _operator_on(scope: Scope, text: str) -> str:
    try:
        condition = Condition.read(text)
    except CirError:
        return ""
    about = condition.field.casefold(), condition.value.casefold()
    return condition.operator if about == (scope.kind, scope.name.casefold()) else ""
