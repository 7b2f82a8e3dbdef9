from textmine.chat.lookup import WordLookup as Lexicon

__all__ = ["Lexicon"]
