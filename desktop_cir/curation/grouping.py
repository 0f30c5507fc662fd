"""What tags and collections have in common. `Library.tags` is just this."""

from desktop_cir.curation import entries
from desktop_cir.curation.entries import Entry
from desktop_cir.curation.naming import Items, picture_keys_of
from desktop_cir.library.database import storage_advice
from desktop_cir.library.groupings import Grouping, GroupingEdit, Groupings
from desktop_cir.library.members import Member
from desktop_cir.library.pictures import Picture
from desktop_cir.library.store import Store


class Curation:
    def __init__(self, store: Store, groupings: Groupings) -> None:
        self._store, self._groupings = store, groupings

    def all(self) -> list[Grouping]:
        with storage_advice(self._store.folder):
            return self._groupings.all()

    def entries(self, name: str) -> list[Entry]:
        """In order. Pictures whose files have all gone are left out, but products never are."""
        with storage_advice(self._store.folder):
            return entries.of_members(self._store, self._groupings.members(name))

    def pictures(self, name: str) -> list[Picture]:
        """The picture of each entry that has one."""
        return [entry.picture for entry in self.entries(name) if entry.picture]

    def names_of(self, member: Member) -> list[str]:
        with storage_advice(self._store.folder):
            return self._groupings.names_of(member)

    def add(self, name: str, items: Items) -> GroupingEdit:
        """Create the name if need be. The edit counts the members that are new to it."""
        with storage_advice(self._store.folder):
            return self._groupings.add(name, self._members(items))

    def remove(self, name: str, items: Items) -> GroupingEdit:
        with storage_advice(self._store.folder):
            return self._groupings.remove(name, self._members_in(name, items))

    def rename(self, name: str, new_name: str) -> GroupingEdit:
        with storage_advice(self._store.folder):
            return self._groupings.rename(name, new_name)

    def delete(self, name: str) -> GroupingEdit:
        """Remove the name itself. Its pictures stay in the library."""
        with storage_advice(self._store.folder):
            return self._groupings.delete(name)

    def _members_in(self, name: str, items: Items) -> list[Member]:
        """For changing what is there already."""
        return list(self._members(items))

    def _members(self, items: Items) -> dict[Member, str]:
        """Tags are on pictures, so tagging a product tags its views."""
        return dict.fromkeys(picture_keys_of(self._store, items), "")
