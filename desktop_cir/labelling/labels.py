from desktop_cir.library.store import Store


class Labels:
    def __init__(self, store: Store) -> None:
        self._store = store
