"""What a question about figures speaks of: a topic, a field to group by, a number to measure."""

from collections.abc import Callable

from textmine.chat import wording
from textmine.chat.cues import RANKS, Cues
from textmine.chat.cursor import Cursor
from textmine.chat.spans import Span, contrasted, field_of
from textmine.chat.times import time_field
from textmine.chat.tokens import DOCUMENTS
from textmine.chat.topics import Topic
from textmine.toolkit.dates import PERIODS
from textmine.toolkit.lemma_vectors import VERB

_FIGURES = ("how_often", "how_many", "how_long", "share", "mean", "total", "trend", "course")
_LONGEST_BARE_TOPIC = 3


class Tally:
    """The parts of one line, whose tokens have the chosen spans among them.

    `asked` is the field in "which airline", `number` that in "the mean rating", and `mood` that in
    "the best sentiment". `unused` has the other fields that it names.
    """

    def __init__(self, line: Cursor) -> None:
        self.line, self.words, self.cues = line, line.words, Cues.of(line)
        cues, words = self.cues, self.words
        self.spans = [token for token in line.tokens if isinstance(token, Span)]
        self.tones = [span for span in self.spans if span.tone]
        self.ranks = [kind for kind in RANKS if cues.has(kind)]
        quotes = bool(self.ranks) and any(token.quoted for token in line.tokens)
        self.speaks = cues.has("named", "mention", "how_often") or quotes
        writers = cues.has("how_many", "share") and self._has("writers")
        self.documents = DOCUMENTS in line.keys or writers
        self.topic = self._topic()
        self.grouped = next((span.by for span in self.spans if span.by), None)
        dates = [n for n in cues.fields if n not in PERIODS and words.fields[n].kind == "date"]
        self.unused = {name: said for name, said in cues.fields.items() if name not in dates}
        self.mood = self._take(lambda name: name in words.moods and not self._lists(name))
        self.asked = self._asked()
        self.number = self._take(words.is_number)
        timed = cues.has("trend", "course", "when") or (cues.has("first") and not self.asked)
        time = time_field(words.fields) if timed else None
        # The share of "9 or 10" is one share.
        pair = contrasted([s for s in self.spans if len(s.where) < 2 or not cues.has("share")])
        self.by = self.grouped or self.asked or pair or time or self._rivalled()

    def is_of_figures(self) -> bool:
        cues, topic = self.cues, self.topic
        if self._is_of_something_else() or (topic and not self._may_count_topic()):
            return False
        of_themes = self._has("themes") and self.asked in cues.fields
        found = self.asked in wording.words("named_by_words") - {*self.words.fields.given}
        if found or (of_themes and (self._has("main") or not self.ranks)):
            ranked = self.tones and not self._has("main")
            measured = ranked or self.number or self.ranks != ["most"]  # Not "the main themes".
            return cues.has("how_many", "share", "mean") or bool(self.ranks and measured)
        anchored = self.documents or self.speaks or bool(self.tones)
        compares = self.ranks and len(topic.terms) > 1 and (anchored or self._weighs())
        if self.number or self.grouped or compares or (self.by and self._is_yes_or_no()):
            return True
        if contrasted(self.spans) and cues.has("listing"):
            return True
        if self.asked:
            asking = cues.has(*_FIGURES, *RANKS, "listing", "which", "who", "relation", "named")
            return asking and bool(
                self.asked not in PERIODS or self.speaks or self.ranks or not topic
            )
        if cues.has("when"):
            return bool(
                (self.speaks and topic) or (self.ranks and (anchored or self._is_of_frequency()))
            )
        if cues.has("first") and cues.has("how_often", "who"):
            return self.speaks and bool(topic)
        if cues.has("trend", "course"):
            of_use = cues.has("course", "words") or self._is_of_frequency()
            return anchored or of_use or bool(self.ranks and not topic)
        if self.ranks and (self.by or (anchored and self.lacks_field())):
            return True
        if cues.has("how_long", "mean"):
            return self.documents and (not topic or self.lacks_field())
        counts = anchored or self.spans or self.line.ahead("count", 0)
        counted = topic or self.spans or self.documents or cues.has("words")
        return cues.has("how_many", "share", "how_often", "total") and bool(counts and counted)

    def lacks_field(self) -> bool:
        """Whether its topic opens with what would be a field of other documents: "country"."""
        bare = self.topic and not (self.topic.announced or self.speaks)
        return bool(bare and self.words.synonyms(self.topic.content[0].key))

    def _is_of_something_else(self) -> bool:
        """Of what the documents say, of their words, of their tone, or of the longest of them."""
        cues, topic, line = self.cues, self.topic, self.line
        first = line.tokens.index(topic.words[0]) if topic else -1
        cued = any(cues.places.get(kind, first) < first for kind in (*_FIGURES, *RANKS, "listing"))
        several = (s.extreme[0] not in PERIODS and not s.one for s in self.spans if s.extreme)
        return bool(
            line.ahead("of_reasons", 0)
            or (line.ahead("of_mentions", 0) and not self.by)
            or (line.ahead("of_content", 0) and topic and not cued)
            or (
                cues.has("words") and not (topic.announced or cues.has("how_many", "mean", "total"))
            )
            or (self.mood and not (self.ranks or contrasted(self.spans) or cues.has("relation")))
            or (any(several) and (self.asked or self.grouped))
        )

    def _may_count_topic(self) -> bool:
        """Words that nothing announces may be a question of their own: "how many people died"."""
        cues, topic = self.cues, self.topic
        if topic.announced:
            return True
        if len(topic.content) > _LONGEST_BARE_TOPIC and len(topic.terms) < 2:
            return self.documents and cues.has("how_many", "share")
        if self.asked and self.asked not in cues.fields:  # "Who won the most medals?"
            acts = [self.line.lookup.parts(token.text) for token in topic.content] == [VERB]
            return self.speaks or self.documents or bool(self.tones) or acts
        return bool(
            self.speaks
            or self.grouped
            or (self.ranks and (self.asked or contrasted(self.spans)))
            or (self.number and cues.has("mean", "total", *RANKS))
            or ((self.documents or self._weighs()) and cues.has(*_FIGURES, *RANKS))
            or cues.has("course")
            or self.line.ahead("count", 0)
        )

    def _topic(self) -> Topic:
        """A field's name that nothing asks for may be the topic, or a mere subject or object."""
        cues, line = self.cues, self.line
        topic = Topic.of(line.tokens, cues.free, line.lookup, light=True)
        unasked = [name for name, lead in cues.leads.items() if lead in ("", "when", "how_often")]
        for name in (name for name in unasked if name not in PERIODS):
            before = line.tokens[line.tokens.index(cues.fields[name][0]) - 1]
            if self.speaks and cues.has("how_often", "when") and not topic:
                cues.free += cues.fields.pop(name)  # "How often is the price mentioned?"
            elif self.words.is_category(name) and name not in self.words.moods:
                judged = before in self.tones and before.text != DOCUMENTS and not self.ranks
                other = contrasted(self.spans) not in (None, name) or cues.has("when")
                if judged or other or (cues.has("how_often") and not self.ranks):
                    del cues.fields[name]  # "When did presidents mention", "довольны банком".
        return Topic.of(line.tokens, cues.free, line.lookup, light=True)

    def _asked(self) -> str | None:
        words, cues, topic = self.words, self.cues, self.topic
        if name := self._take(lambda name: name in PERIODS or words.is_category(name)):
            return name
        numbers = [name for name in self.unused if words.is_number(name)]
        if len(numbers) > 1 and not self.grouped:  # "Does the rating depend on age?"
            numbers.sort(key=lambda n: (n == words.field("rating"), len(words.fields[n].values)))
            return self._take(numbers[0].__eq__)
        if name := self._take(lambda name: name in numbers and self._lists(name)):
            return name
        if cues.of_each and topic and cues.has("most", "fewest") and not self.tones:
            return "id"
        theirs = not topic and (self.documents or self.tones)
        said = topic.announced and not cues.has("first")
        if not cues.has("who") or (cues.has("named") and not said) or len(topic.terms) > 1:
            return None
        owners = map(words.field, wording.listed("who_fields")[: None if self.ranks else 1])
        return next(filter(None, owners), None) if self.ranks or theirs or said else None

    def _rivalled(self) -> str | None:
        """In "are urgent tickets longer?", the one value is set against the others of its field."""
        named = [span for span in self.spans if span.where and not span.tone]
        if len(named) != 1 or not self.words.is_category(field := field_of(named[0].where[0])):
            return None
        if (
            any(wording.ahead("comparative", [t.key], 0) for t in self.cues.said)
            or self._is_yes_or_no()
        ):
            self.spans.remove(named[0])
            return field
        return None

    def _is_yes_or_no(self) -> bool:
        """Whether it is all of a field that says so: "would they recommend it?"."""
        asks = self.line.ahead("yes_or_no", 0) or self.line.ahead("whether", 1)
        named = (t.where[0] for t in self.line.tokens if isinstance(t, Span) and t.where)
        flagged = any(self.words.yes_and_no(field_of(where)) for where in named)
        return bool(asks and flagged and not self.topic)

    def _take(self, fits: Callable[[str], bool]) -> str | None:
        name = next(filter(fits, self.unused), None)
        self.unused.pop(name or "", None)
        return name

    def _lists(self, name: str) -> bool:
        """Whether a field's values are asked for, and not its mean."""
        cues, lead = self.cues, self.cues.leads[name]
        if self.grouped or cues.has("mean", "total", "trend", "course"):
            return False
        commonest = lead in ("most", "fewest") and self._is_of_frequency()
        return commonest or cues.has("listing") or (lead == "which" and cues.has("most", "fewest"))

    def _has(self, kind: str) -> bool:
        return any(self.line.ahead(kind, place) for place in range(len(self.line.keys)))

    def _is_of_frequency(self) -> bool:
        return any(wording.ahead("common", [token.key], 0) for token in self.cues.said)

    def _weighs(self) -> bool:
        """Whether it asks which of some topics is the commoner, or the greater trouble."""
        return bool(self.ranks and (self._has("matter") or self.tones or self._is_of_frequency()))
