"""What to bear in mind about a figure. A note is its own text, and its type says which figure."""


class Note(str):
    """About the hull's shape, or how it was read."""


class WettedAreaNote(Note):
    pass


class ResistanceNote(Note):
    pass


class StabilityNote(Note):
    pass
