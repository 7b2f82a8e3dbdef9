"""What the documents say: their sentences, found, asked and summed up."""

__all__: list[str] = []
