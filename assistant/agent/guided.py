"""The default planner: code splits and routes, and the model chooses among grounded calls."""

import time
from collections.abc import Sequence
from dataclasses import replace

from assistant import dates, environment
from assistant.agent.answers import spare_words
from assistant.agent.claims import claimed
from assistant.agent.dialogue import WHICH_TOOL, Dialogue, Pending
from assistant.agent.events import Call, Confirmation, Consent, Planned, Request, Status, Text
from assistant.agent.permissions import ability, unanswered
from assistant.agent.planner import Plan, Stop
from assistant.inference import render
from assistant.plugin import Context, Option, Preview, Question, Texts
from assistant.plugin.parameters import Kind
from assistant.text import Language
from assistant.understanding import clauses, prompts
from assistant.understanding.dictation import dictating_tool
from assistant.understanding.ellipsis import with_day_of, with_item_of
from assistant.understanding.learning import ACTS, KEEP, NONE
from assistant.understanding.pointers import find_ordinal
from assistant.understanding.reader import Reader, Reading
from assistant.understanding.sentence import Sentence

say = Texts(__file__)

TOO_CLOSE = 0.7  # a second tool this likely, as a share of the first, is offered beside it
RIVAL_ABOVE = 0.001
SCORES_KEPT = 5
CONTINUING = ("and ", "also ", "what about ", "how about ", "那", "还有")


class GuidedPlanner:
    def __init__(self, reader: Reader, sure_above: float) -> None:
        self.reader, self.sure_above = reader, sure_above
        self.tools = reader.proposer.tools

    def plan(self, request: Request, dialogue: Dialogue) -> Plan:
        start, language = time.perf_counter(), dialogue.language
        whole = Sentence(request.text)
        if request.tool == "none" or not whole.words:
            yield self._unsupported(language)
            return
        if request.tool == "auto" and (call := self._follow_up(whole, dialogue)):
            yield Planned([call], seconds=time.perf_counter() - start)
            return
        split = clauses.Clauses([whole]) if request.tool in self.tools else clauses.split(whole, self.reader.proposer)
        trusted = True
        if split.doubtful:
            parts = [Preview(None, part.text) for part in split.sentences]
            confirmation = Confirmation(say(language, "confirm_split"), parts)
            consent = Consent.UNANSWERED if request.dry_run else request.confirm(confirmation)
            if consent is Consent.UNANSWERED and not request.dry_run:
                yield Stop(Status.NEEDS_CONFIRMATION, unanswered(confirmation, language))
                return
            trusted, start = consent is Consent.YES, time.perf_counter()
            split = clauses.Clauses([whole]) if consent is Consent.NO else split
        readings: list[Reading] = []
        for sentence in split.sentences:
            earlier = readings[-1] if readings else None
            readings.append(self._read(sentence, earlier, request.tool, echoes=sentence in split.echoing))
        calls = [self._call(reading, trusted) for reading in readings if reading.name not in ACTS]
        if [reading.name for reading in readings] == [NONE] and not request.dry_run:
            calls = self._second_look(readings[0], language)
        rival = None if request.dry_run or len(readings) > 1 else self._close_rival(readings[0])
        scores = dict(list(readings[0].chances.items())[:SCORES_KEPT])
        yield Planned([] if rival else calls, self._raw(readings), scores, time.perf_counter() - start)
        if rival:
            yield self._offer([calls[0], self._call(self.reader.read(whole, only=rival), trusted)], language)
        elif not calls:
            yield (
                Stop(Status.DECLINED, say(language, "kept"))
                if readings[0].name == KEEP
                else self._unsupported(language)
            )
        elif len(readings) > 1 and (left_out := [each.sentence.text for each in readings if each.name == NONE]):
            yield Text(say(language, "not_done", what="; ".join(left_out)))

    def _read(self, sentence: Sentence, earlier: Reading | None, choice: str, *, echoes: bool) -> Reading:
        """`earlier` is the clause before it, and `choice` the request's `tool`."""
        proposer = self.reader.proposer
        if earlier and echoes and earlier.name in self.tools:
            echo = with_day_of(earlier, self.reader.read(sentence, only=earlier.name), self.tools[earlier.name])
            return replace(echo, confidence=min(echo.confidence, earlier.confidence))
        only = choice if choice in self.tools else dictating_tool(sentence, proposer)
        if earlier and earlier.name == KEEP:  # what follows "not that" was split off because it is a request
            return with_item_of(earlier, self.reader.read(sentence, only=only, may_decline=False), proposer)
        return self.reader.read(sentence, only=only, may_decline=choice == "auto")

    def _call(self, reading: Reading, trusted: bool) -> Call:
        chances = self.reader.proposer.chances(reading.sentence)  # the model's vote leaves too little to the rest
        rivals = [name for name in reading.chances if name != reading.name and chances.get(name, 0) > RIVAL_ABOVE]
        sure = trusted and bool(reading.confidence >= self.sure_above)
        return Call(reading.name, reading.arguments, sure, reading.sentence.head.text, rivals)

    def _follow_up(self, sentence: Sentence, dialogue: Dialogue) -> Call | None:
        """The last call again, for a message that gives only what differs: "and the third", "what about Friday?"."""
        last = dialogue.last
        if last is None or (tool := self.tools.get(last.tool)) is None:
            return None
        text = sentence.text.strip()
        opener = next((words for words in CONTINUING if text.casefold().startswith(words)), "")
        rest = Sentence(text[len(opener) :])
        names = {parameter.kind: name for name, parameter in tool.parameters.items()}
        if not spare_words(rest):
            if Kind.REFERENCE in names and tool.risk != "add" and find_ordinal(rest.text) and not rest.times:
                kept = {name: value for name, value in last.said.items() if tool.parameters[name].kind is Kind.NEW_TIME}
                return Call(tool.name, kept, text=text)
            when = dates.read(rest.whole_time, environment.now())
            if Kind.PERIOD in names and tool.risk == "read" and when and when.start:
                return Call(tool.name, {**last.said, names[Kind.PERIOD]: rest.whole_time}, text=text)
        if not (opener or text.rstrip("?？").endswith("呢")) or not rest.words or tool.risk not in {"read", "add"}:
            return None
        glance = self.reader.proposer.glance(sentence)
        if glance.chances[glance.name] >= clauses.VERY_CLEAR and len(spare_words(rest)) > 2:
            return None  # a request in its own right
        reading = self.reader.read(sentence, only=tool.name)
        if not reading.arguments or (
            glance.name != tool.name and glance.name not in ACTS and glance.confidence > clauses.CLEAR
        ):
            return None
        call = self._call(reading, trusted=glance.name == tool.name)
        return replace(call, said={**last.said, **call.said}) if tool.risk == "read" else call

    def _second_look(self, declined: Reading, language: Language) -> list[Call]:
        near_miss = self._call(declined.near_miss, trusted=False) if declined.near_miss else None
        ctx = replace(Context.current(), language=language)
        call = claimed(declined.sentence.head.text, near_miss, self.tools, ctx)
        return [call] if call else []

    def _close_rival(self, reading: Reading) -> str | None:
        """A second tool that is nearly as likely, where a wrong guess would be an addition that was not wanted."""
        if len(reading.chances) < 2:
            return None
        (first, best), (second, next_best), *_ = reading.chances.items()
        if first != reading.name or first in ACTS or second in ACTS or next_best < TOO_CLOSE * best:
            return None
        one, other = self.tools[first], self.tools[second]
        stand_in = one.risk == other.risk == "change" and one.verb and one.verb == other.verb
        return None if stand_in or one.risk == other.risk == "read" else second

    def _offer(self, calls: Sequence[Call], language: Language) -> Stop:
        options = [Option(call.tool, ability(self.tools[call.tool], language)) for call in calls]
        question = Question(WHICH_TOOL, say(language, "which_tool"), options)
        return Stop(Status.QUESTION, str(question), Pending(WHICH_TOOL, question.prompt, options, calls))

    def _unsupported(self, language: Language) -> Stop:
        """Names one thing to find and one to add for each kind of item, and every other tool."""
        offered = {
            (tool.kind, tool.risk) if tool.kind else tool.name: ability(tool, language)
            for tool in reversed(list(self.tools.values()))
            if tool.examples and not (tool.kind and tool.risk == "change")
        }
        abilities = say(language, "comma").join(reversed(offered.values()))
        return Stop(Status.UNSUPPORTED, say(language, "unsupported", abilities=abilities))

    def _raw(self, readings: Sequence[Reading]) -> str:
        dialect = self.reader.voter.model.tokenizer.dialect
        return "".join(
            prompts.REFUSAL if each.name in ACTS else dialect.text(render.call(each.name, each.arguments))
            for each in readings
        )
